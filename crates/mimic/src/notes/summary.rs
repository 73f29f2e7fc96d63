//! The discharge notes of one admission, and the parts that are cut from them.

use std::borrow::Cow;
use std::fmt;

use noteshift_text::normalise_redactions;

use crate::sections::with_line_feeds;
use crate::{SectionKind, SummarySections};

/// What to take from a discharge summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The Brief Hospital Course, which is SIReNs's corpus.
    HospitalCourse,
    /// The eight sections that were known on admission, in van Aken et al.'s layout.
    AdmissionNote,
    /// Every report and addendum, with an empty line between them.
    Whole,
}

impl Part {
    /// The part that the papers take: the admission note for a task, and the hospital course for none.
    pub fn for_task(task: Option<crate::MimicTask>) -> Self {
        if task.is_some() { Self::AdmissionNote } else { Self::HospitalCourse }
    }
}

pub(super) struct Piece<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) is_report: bool,
}

/// The reports and addenda of one admission, oldest first.
pub struct Summary<'a> {
    pub(super) pieces: Vec<Piece<'a>>,
    pub(super) normalise: bool,
}

impl Summary<'_> {
    /// The text of a part, or `None` if the summary lacks it.
    ///
    /// A section comes from the first report that has it, and never from an addendum, whose exam is a later one. There
    /// is no admission note without a chief complaint, a present illness or a medical history.
    pub fn text(&self, part: Part) -> Option<String> {
        let reports =
            || self.pieces.iter().filter(|piece| piece.is_report).map(|piece| SummarySections::find(&piece.text));
        let text = match part {
            Part::HospitalCourse => reports().find_map(|report| report.text(SectionKind::HospitalCourse))?.to_owned(),
            Part::AdmissionNote => admission_note(&reports().collect::<Vec<_>>())?,
            Part::Whole => {
                self.pieces.iter().map(|piece| &*piece.text).collect::<Vec<_>>().join("\n\n").trim().to_owned()
            }
        };
        Some(if self.normalise { normalise_redactions(&text) } else { text })
    }
}

impl fmt::Debug for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Summary({} notes)", self.pieces.len())
    }
}

fn admission_note(reports: &[SummarySections<'_>]) -> Option<String> {
    let bodies = SectionKind::ADMISSION.map(|section| reports.iter().find_map(|report| report.text(section)));
    if bodies[..3].iter().all(Option::is_none) {
        return None;
    }
    let paragraphs = SectionKind::ADMISSION.iter().zip(bodies).map(|(section, body)| {
        let body = with_line_feeds(body.unwrap_or_default());
        let lines: Vec<_> = body.lines().collect();
        [section.label(), ": ", &lines.join(" ")].concat()
    });
    Some(paragraphs.collect::<Vec<_>>().join("\n\n"))
}
