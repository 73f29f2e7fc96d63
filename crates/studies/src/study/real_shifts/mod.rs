//! The real shifts that SIReNs finds in MIMIC-IV's hospital courses.

mod depression;
mod page;
mod years;

use noteshift_core::{Error, Result};
use noteshift_mimic::{Part, Summaries};

use self::depression::Sampler;
pub use self::depression::{Cohort, CohortDistance, Depression};
use self::years::Years;
pub use self::years::{HeadingTrend, YearOfNotes};
use noteshift_pipeline::Pipeline;

/// How MIMIC-IV's Brief Hospital Courses changed over the years, and how its notes on depression changed with ICD-10.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RealShifts {
    /// The length and the "Issues" sections of each year's notes.
    pub years: Vec<YearOfNotes>,
    /// The headings whose share changed most, most changed first.
    pub headings: Vec<HeadingTrend>,
    /// The summaries that have no hospital course.
    pub without_course: usize,
    /// The depression study, or `None` if a cohort has too few notes, which the pipeline's progress is warned of.
    pub depression: Option<Depression>,
    is_synthetic: bool,
}

impl RealShifts {
    /// The size of the paper's cohorts.
    pub const COHORT_SIZE: usize = 500;
    /// How many notes represent each of them there.
    pub const K: usize = 10;

    /// Reads every summary once, and draws at most `cohort_size` notes for each [`Cohort`].
    ///
    /// The pipeline gives the encoder, the explanation, the seed and the progress.
    pub fn study(summaries: &Summaries<'_>, cohort_size: usize, pipeline: &Pipeline) -> Result<Self> {
        let mut sampler = Sampler::new(summaries.admission_ids().collect(), cohort_size, pipeline.settings().seed)?;
        let (mut years, mut without_course) = (Years::default(), 0);
        summaries.for_each(pipeline.progress(), |admission, summary| {
            let undated = || Error::setting("summaries", "must be MIMIC-IV's, since MIMIC-III tells no real years");
            let year = admission.earliest_admission_year.ok_or_else(undated)?;
            match summary.text(Part::HospitalCourse) {
                Some(course) => {
                    years.add(year, &course);
                    sampler.offer(admission, &course);
                }
                None => without_course += 1,
            }
            Ok::<_, Error>(())
        })?;
        let depression = Depression::compare(sampler.finish(), pipeline)?;
        let is_synthetic = summaries.database().is_synthetic();
        Ok(Self {
            years: years.rows(),
            headings: years.most_changed_headings(),
            without_course,
            depression,
            is_synthetic,
        })
    }
}
