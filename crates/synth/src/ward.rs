//! Writing the notes of one synthetic ward.

use noteshift_core::{Corpus, Error, Note, Result};
use noteshift_math::Rng;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::Condition;

const SCREENING: &str = "Screened for travel and sick contacts under the infection control policy.";
const HISTORY: [&str; 8] =
    ["diabetes", "hypertension", "gout", "hypothyroidism", "depression", "kidney disease", "migraine", "arthritis"];
const COURSE: [&str; 5] =
    ["Improved steadily", "Recovery was slow", "Symptoms settled", "Made good progress", "Remained stable"];
const DESTINATIONS: [&str; 4] = ["home", "home with services", "to rehabilitation", "to a nursing facility"];

/// The patients and writing habits of a ward. Each note has the attributes `condition` and `age`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ward {
    pub(crate) featured: Option<(Condition, f64)>,
    pub(crate) mean_age: f64,
    pub(crate) screening: f64,
}

impl Default for Ward {
    fn default() -> Self {
        Self { featured: None, mean_age: 58.0, screening: 0.0 }
    }
}

impl Ward {
    /// A ward where every condition is equally common, the mean age is 58, and nobody is screened.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives one condition this share of the patients. The others split the rest.
    pub fn with_share(self, condition: Condition, share: f64) -> Result<Self> {
        Ok(Self { featured: Some((condition, within("share", share, 0.0, 1.0)?)), ..self })
    }

    /// Sets the mean age, from 40 to 75.
    pub fn with_mean_age(self, years: f64) -> Result<Self> {
        Ok(Self { mean_age: within("mean_age", years, 40.0, 75.0)?, ..self })
    }

    /// Adds a fixed sentence about screening to this share of the notes.
    pub fn with_screening(self, share: f64) -> Result<Self> {
        Ok(Self { screening: within("screening", share, 0.0, 1.0)?, ..self })
    }

    /// Writes `count` notes, with the ids `SEED-1` and up.
    pub fn notes(&self, count: usize, seed: u64) -> Corpus {
        let mut rng = noteshift_math::rng(seed, "synthetic ward");
        let notes: Corpus = (1..=count).map(|number| self.note(format!("{seed}-{number}"), &mut rng)).collect();
        notes.with_name("synthetic ward")
    }

    fn condition(&self, rng: &mut Rng) -> Condition {
        match self.featured {
            Some((featured, share)) if rng.random_bool(share) => featured,
            featured => {
                let is_other = |condition: &Condition| featured.is_none_or(|(featured, _)| featured != *condition);
                let others: Vec<_> = Condition::ALL.into_iter().filter(is_other).collect();
                others[rng.random_range(..others.len())]
            }
        }
    }

    fn note(&self, id: String, rng: &mut Rng) -> Note {
        let words = self.condition(rng).words();
        let age = (self.mean_age + rng.random_range(-11.0..11.0) + rng.random_range(-11.0..11.0)).round();
        let elsewhere = Condition::ALL[rng.random_range(..Condition::ALL.len())].words().symptoms;
        let absent: Vec<_> = elsewhere.into_iter().filter(|symptom| !words.symptoms.contains(symptom)).collect();

        let mut sentences = vec![
            format!("{age}-year-old {} with {}.", one(&["woman", "man"], rng), some(&HISTORY, rng)),
            format!(
                "{} {}.",
                one(&["Presented with", "Admitted with", "Came in with"], rng),
                some(&words.symptoms, rng)
            ),
        ];
        if let Some(symptom) = absent.choose(rng) {
            sentences.push(format!("{} {}.", one(&["No", "Denies"], rng), symptom.trim_start_matches("a ")));
        }
        sentences.extend([
            format!("{} {}.", one(&["Work-up showed", "Found to have", "Notable for"], rng), some(&words.results, rng)),
            format!(
                "{} {} with {}.",
                one(&["Treated for", "Managed as"], rng),
                words.name,
                some(&words.treatments, rng)
            ),
            format!("{}, and left on day {} {}.", one(&COURSE, rng), rng.random_range(2..10), one(&DESTINATIONS, rng)),
        ]);
        if rng.random_bool(self.screening) {
            sentences.push(SCREENING.to_owned());
        }
        Note::new(id, sentences.join(" "))
            .with_attribute("condition", words.name)
            .with_attribute("age", age.to_string())
    }
}

fn within(name: &'static str, value: f64, low: f64, high: f64) -> Result<f64> {
    if (low..=high).contains(&value) {
        return Ok(value);
    }
    Err(Error::setting(name, format!("must be from {low} to {high}, not {value}")))
}

fn one<'a>(options: &[&'a str], rng: &mut Rng) -> &'a str {
    options[rng.random_range(..options.len())]
}

/// Two or three of the options, as a list in prose.
fn some(options: &[&str], rng: &mut Rng) -> String {
    let mut options = options.to_vec();
    options.shuffle(rng);
    let last = rng.random_range(1..3);
    format!("{} and {}", options[..last].join(", "), options[last])
}
