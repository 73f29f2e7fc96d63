//! The conditions that synthetic patients have, and the words for each.

/// Why a synthetic patient was admitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// Sepsis.
    Sepsis,
    /// Heart failure.
    HeartFailure,
    /// A hip fracture.
    HipFracture,
    /// A stroke.
    Stroke,
    /// Asthma.
    Asthma,
    /// A bleed in the gut.
    Bleed,
    /// Pancreatitis.
    Pancreatitis,
}

pub(crate) struct Words {
    pub(crate) name: &'static str,
    pub(crate) symptoms: [&'static str; 4],
    pub(crate) results: [&'static str; 4],
    pub(crate) treatments: [&'static str; 4],
}

impl Condition {
    pub(crate) const ALL: [Self; 7] = [
        Self::Sepsis,
        Self::HeartFailure,
        Self::HipFracture,
        Self::Stroke,
        Self::Asthma,
        Self::Bleed,
        Self::Pancreatitis,
    ];

    pub(crate) fn words(self) -> Words {
        let (name, symptoms, results, treatments) = match self {
            Self::Sepsis => (
                "sepsis",
                ["fever", "rigors", "confusion", "hypotension"],
                ["raised lactate", "positive blood cultures", "leukocytosis", "pyuria"],
                ["vancomycin", "cefepime", "norepinephrine", "fluid boluses"],
            ),
            Self::HeartFailure => (
                "heart failure",
                ["orthopnea", "leg swelling", "weight gain", "breathlessness"],
                ["raised BNP", "pulmonary edema", "reduced ejection fraction", "pleural effusions"],
                ["furosemide", "salt restriction", "spironolactone", "carvedilol"],
            ),
            Self::HipFracture => (
                "hip fracture",
                ["a fall", "groin pain", "bruising", "inability to stand"],
                ["a displaced femoral neck", "osteopenia", "external rotation", "low vitamin D"],
                ["hemiarthroplasty", "a nerve block", "enoxaparin", "physiotherapy"],
            ),
            Self::Stroke => (
                "stroke",
                ["facial droop", "slurred speech", "arm weakness", "vertigo"],
                ["a cortical infarct", "carotid stenosis", "atrial fibrillation", "dysphagia"],
                ["aspirin", "thrombolysis", "atorvastatin", "speech therapy"],
            ),
            Self::Asthma => (
                "asthma",
                ["wheeze", "cough", "chest tightness", "breathlessness"],
                ["low peak flow", "eosinophilia", "hyperinflation", "mild hypoxia"],
                ["albuterol", "prednisone", "magnesium", "ipratropium"],
            ),
            Self::Bleed => (
                "gastrointestinal bleeding",
                ["melena", "dizziness", "hematemesis", "fatigue"],
                ["anemia", "a duodenal ulcer", "raised urea", "gastritis"],
                ["pantoprazole", "transfusion", "endoscopic clipping", "iron"],
            ),
            Self::Pancreatitis => (
                "pancreatitis",
                ["epigastric pain", "vomiting", "nausea", "poor appetite"],
                ["raised lipase", "gallstones", "fat stranding", "high triglycerides"],
                ["bowel rest", "hydromorphone", "ondansetron", "cholecystectomy"],
            ),
        };
        Words { name, symptoms, results, treatments }
    }
}
