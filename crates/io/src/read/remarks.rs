//! What a result must tell about the reading, so that nothing is dropped or changed in silence.

use std::collections::BTreeMap;
use std::path::Path;

use noteshift_core::Markup;

use crate::Error;

/// Why a record gave no note.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PassedOver {
    EnteredInError,
    Linked,
    NotText,
    Undecodable,
    NoAttachment,
    Twin,
    OtherResource,
    RepeatedPiece,
}

impl PassedOver {
    /// Follows a number.
    fn phrase(self) -> &'static str {
        match self {
            Self::EnteredInError => "entered in error",
            Self::Linked => "linked by URL and not fetched",
            Self::NotText => "not text",
            Self::Undecodable => "not valid in base64 or in the stated charset",
            Self::NoAttachment => "with no attachment",
            Self::Twin => "given as both a DocumentReference and a DiagnosticReport, and read once",
            Self::OtherResource => "of resource types that hold no note",
            Self::RepeatedPiece => "repeating a piece of a note",
        }
    }
}

#[derive(Default)]
pub(super) struct Remarks {
    notes: u64,
    markups: BTreeMap<Markup, u64>,
    passed_over: BTreeMap<PassedOver, u64>,
    warnings: Vec<String>,
}

impl Remarks {
    pub(super) fn count_note(&mut self, markup: Option<Markup>) {
        self.notes += 1;
        markup.into_iter().for_each(|markup| *self.markups.entry(markup).or_default() += 1);
    }

    pub(super) fn pass_over(&mut self, reason: PassedOver) {
        *self.passed_over.entry(reason).or_default() += 1;
    }

    pub(super) fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// It is an error if everything was passed over.
    pub(super) fn into_warnings(self, path: &Path) -> Result<Vec<String>, Error> {
        let Self { notes, markups, passed_over, mut warnings } = self;
        let name = path.display();
        if !passed_over.is_empty() {
            let counts = passed_over.iter().map(|(reason, count)| format!("{count} {}", reason.phrase()));
            let counts = counts.collect::<Vec<_>>().join("; ");
            if notes == 0 {
                return Err(Error::AllPassedOver { path: path.into(), counts });
            }
            warnings.push(format!("some records of {name} were passed over: {counts}"));
        }
        if !markups.is_empty() {
            let counts: Vec<_> =
                markups.iter().map(|(markup, count)| format!("{markup} ({count} of {notes})")).collect();
            warnings.push(format!(
                "{name} has notes with {}. They are read as a person would see them, and offsets point into that \
                 text; --keep-markup reads them as they came",
                counts.join(" and ")
            ));
        }
        Ok(warnings)
    }
}
