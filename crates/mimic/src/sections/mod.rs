//! Cuts a discharge summary into its hospital course and the sections that were known on admission.

mod death;
mod discharge;
mod headings;
mod names;
mod second_exam;

use std::borrow::Cow;
use std::fmt;

use noteshift_core::Span;

use self::headings::Heading;
use self::names::Role;

/// A section of a discharge summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SectionKind {
    /// The chief complaint.
    ChiefComplaint,
    /// The history of the present illness.
    PresentIllness,
    /// The past medical history.
    MedicalHistory,
    /// The medications on admission.
    AdmissionMedications,
    /// The allergies.
    Allergies,
    /// The physical exam on admission, without the one at discharge.
    PhysicalExam,
    /// The family history.
    FamilyHistory,
    /// The social history.
    SocialHistory,
    /// The Brief Hospital Course, with any list of issues in it.
    HospitalCourse,
}

impl SectionKind {
    /// The sections of an admission note, in its order.
    pub const ADMISSION: [Self; 8] = [
        Self::ChiefComplaint,
        Self::PresentIllness,
        Self::MedicalHistory,
        Self::AdmissionMedications,
        Self::Allergies,
        Self::PhysicalExam,
        Self::FamilyHistory,
        Self::SocialHistory,
    ];

    /// Its label. Those of the admission note are van Aken et al.'s.
    pub fn label(self) -> &'static str {
        match self {
            Self::ChiefComplaint => "CHIEF COMPLAINT",
            Self::PresentIllness => "PRESENT ILLNESS",
            Self::MedicalHistory => "MEDICAL HISTORY",
            Self::AdmissionMedications => "MEDICATION ON ADMISSION",
            Self::Allergies => "ALLERGIES",
            Self::PhysicalExam => "PHYSICAL EXAM",
            Self::FamilyHistory => "FAMILY HISTORY",
            Self::SocialHistory => "SOCIAL HISTORY",
            Self::HospitalCourse => "BRIEF HOSPITAL COURSE",
        }
    }
}

/// The sections of one discharge summary, templated or dictated. No two overlap.
///
/// ```
/// use noteshift_mimic::{SectionKind, SummarySections};
///
/// let text = "___ Complaint:\nCough\n \nPhysical Exam:\n38.4°C, crackles\nOn discharge: clear\n \n\
///             Brief ___ Course:\nTreated.\n\nTRANSITIONAL ISSUES:\nRepeat the film.\n \n___ on Admission:\nNone";
/// let sections = SummarySections::find(text);
/// assert_eq!(sections.text(SectionKind::ChiefComplaint), Some("Cough"));
/// assert_eq!(sections.text(SectionKind::PhysicalExam), Some("38.4°C, crackles"));
/// assert!(sections.text(SectionKind::HospitalCourse).unwrap().ends_with("Repeat the film."));
/// ```
pub struct SummarySections<'a> {
    text: &'a str,
    /// The text with a line feed for each lone carriage return, and so with the same offsets.
    lines: Cow<'a, str>,
    course: Option<Span>,
    /// The headings that open or end an admission section.
    headings: Vec<Heading>,
    /// Where the account of the stay begins. After it, only the medications can be the admission's.
    stay_start: usize,
}

impl<'a> SummarySections<'a> {
    /// Finds the headings of a text.
    pub fn find(text: &'a str) -> Self {
        let lines = with_line_feeds(text);
        let mut headings = headings::find(&lines);
        let course = course_headings(&headings);
        let span = course.map(|(first, end)| Span::new(headings[first].body_start, start_of(&headings, end, text)));
        let closing =
            || headings.iter().skip_while(|h| !matches!(h.role, Role::Opens(_))).find(|h| h.role == Role::Closing);
        let stay_start = course.map(|(first, _)| &headings[first]).or_else(closing).map_or(text.len(), |h| h.start);
        if let Some((first, end)) = course {
            headings.drain(first + 1..end);
        }

        drop_subheadings(&mut headings);
        Self { text, course: span.and_then(|span| trimmed(&lines, span)), lines, headings, stay_start }
    }

    /// Where a section's text is, without its heading, or `None` if it is missing or empty.
    pub fn span(&self, section: SectionKind) -> Option<Span> {
        if section == SectionKind::HospitalCourse {
            return self.course;
        }
        let names_admission = |index: &usize| {
            let name = &self.headings[*index].name;
            names::without_admission_time(name) != name
        };
        let is_in_time = |index: &usize| {
            let heading = &self.headings[*index];
            heading.start < self.stay_start
                || (section == SectionKind::AdmissionMedications && (heading.rank.is_some() || names_admission(index)))
        };
        let mut openings = (0..self.headings.len())
            .filter(|&index| self.headings[index].role == Role::Opens(section))
            .filter(is_in_time);
        let first = openings.clone().find(|&index| self.headings[index].is_exact).or(openings.clone().next())?;
        // An exam that starts with the discharge may go on to the admission.
        self.body(section, first)
            .or_else(|| self.body(section, openings.find(|index| *index > first && names_admission(index))?))
    }

    /// A section's text, as [`span`](Self::span) finds it.
    pub fn text(&self, section: SectionKind) -> Option<&'a str> {
        self.span(section)?.slice(self.text)
    }

    fn body(&self, section: SectionKind, index: usize) -> Option<Span> {
        let (opening, is_exam) = (&self.headings[index], section == SectionKind::PhysicalExam);
        let ends_it = |heading: &&Heading| match heading.role {
            Role::Opens(other) => other != section,
            Role::Closing | Role::Other => true,
            Role::Results => is_exam || opening.in_capitals,
            Role::Dictated => opening.in_capitals && !(is_exam && names::is_part_of_exam(&heading.name)),
        };
        let start = opening.body_start;
        let end = self.headings[index + 1..].iter().find(ends_it).map_or(self.text.len(), |heading| heading.start);
        let mut body = &self.lines[start..end];
        // In the template, something that was only known later follows each of these.
        if is_exam || matches!(section, SectionKind::ChiefComplaint | SectionKind::AdmissionMedications) {
            body = &body[..discharge::length_before_blanked(body)];
        }
        let ends: &[fn(&str) -> usize] = match section {
            SectionKind::PhysicalExam => &[death::length_before, discharge::length_before, second_exam::length_before],
            SectionKind::AdmissionMedications => &[discharge::length_before_later_list],
            _ => &[],
        };
        let length = ends.iter().map(|end| end(body)).min().unwrap_or(body.len());
        trimmed(&self.lines, Span::new(start, start + length))
    }
}

impl fmt::Debug for SummarySections<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sections({} bytes)", self.text.len())
    }
}

pub(crate) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n").into()
}

/// The index of the heading that opens the hospital course, and of the one that ends it.
fn course_headings(headings: &[Heading]) -> Option<(usize, usize)> {
    let opens = |heading: &Heading| heading.role == Role::Opens(SectionKind::HospitalCourse);
    let first = headings.iter().position(|h| opens(h) && h.is_exact).or_else(|| headings.iter().position(opens))?;
    let next = |test: &dyn Fn(&Heading) -> bool| (first + 1..headings.len()).find(|&index| test(&headings[index]));
    let is_medications = |h: &Heading| h.role == Role::Opens(SectionKind::AdmissionMedications) && h.rank.is_some();
    let is_closing = |h: &Heading| is_medications(h) || h.role == Role::Closing;

    // Writers put `Discharge Medications:` or `DISPOSITION:` inside a templated course, so the surest ending wins.
    let templated = || {
        next(&|h| is_medications(h) && h.is_exact)
            .or_else(|| next(&is_medications))
            .or_else(|| next(&|h| is_closing(h) && h.is_exact))
            .or_else(|| next(&|h| is_closing(h) && h.rank.is_some()))
    };
    let is_joined = !headings[first].in_capitals && headings[first].name.ends_with(" _ hospital course");
    let end = (headings[first].is_exact || is_joined).then(templated).flatten().or_else(|| next(&is_closing));
    Some((first, end.unwrap_or(headings.len())))
}

/// Where the template has a section, a writer's own `PMH:` or `Exam:` is part of another. An exam below the template's
/// may be a later one, so that heading still ends whatever it is in.
fn drop_subheadings(headings: &mut Vec<Heading>) {
    for section in SectionKind::ADMISSION {
        let opens = |heading: &Heading| heading.role == Role::Opens(section);
        if let Some(start) = headings.iter().find(|h| h.is_exact && opens(h)).map(|heading| heading.start) {
            headings.retain(|h| h.is_exact || !opens(h) || (section == SectionKind::PhysicalExam && h.start > start));
        }
    }
}

fn start_of(headings: &[Heading], index: usize, text: &str) -> usize {
    headings.get(index).map_or(text.len(), |heading| heading.start)
}

/// The span without outer white space and ruled lines, if it has any words or marks.
fn trimmed(text: &str, span: Span) -> Option<Span> {
    let body = span.slice(text)?;
    let is_content = |c: char| c.is_alphanumeric() || c == '_';
    let start = body[..body.find(is_content)?].rfind('\n').unwrap_or(0);
    let last = body.rfind(is_content)?;
    let lines = &body[start..body[last..].find('\n').map_or(body.len(), |length| last + length)];
    let start = span.start() + start + lines.len() - lines.trim_start().len();
    Some(Span::new(start, start + lines.trim().len()))
}
