//! What a monitor is told once, and keeps.

use std::path::Path;

use noteshift_core::{Corpus, DEFAULT_SEED, Error, Result};
use noteshift_io::{Origin, Reader};
use noteshift_pipeline::EncoderSpec;
use noteshift_text::date::{DateOrder, Step};
use noteshift_text::{Document, Lexical};
use serde::{Deserialize, Serialize};

/// How to read the notes, and what to ask of them.
///
/// ```
/// use noteshift::monitor::Settings;
/// use noteshift::trend::Step;
///
/// let mut settings = Settings::new("written", Step::Week);
/// settings.false_alerts = 0.01;
/// settings.watch.push("chest pain".into());
/// settings.segments.push("site".into());
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The column with each note's date.
    pub date: String,
    /// The length of a period.
    #[serde(with = "by_name")]
    pub step: Step,
    /// Whether `03/04/2019` is 3 April. If it is not given, it is learned from the first dates that settle it.
    pub day_first: Option<bool>,
    /// The largest share of ordinary periods that may raise an alert.
    pub false_alerts: f64,
    /// Words or phrases whose share of the notes is followed, however small it is.
    pub watch: Vec<String>,
    /// Columns, such as a site's, whose values are each followed.
    pub segments: Vec<String>,
    /// A column of a model's scores.
    pub prediction: Option<String>,
    /// The column of the past notes that has the truth, from which each later period's harm to the model is estimated.
    pub label: Option<String>,
    /// The score from which a note is called positive, if not `impact`'s default.
    pub threshold: Option<f64>,
    /// How to read a file.
    pub reader: Reader,
    /// The encoder for a caller to build. It measures how far the notes as a whole have moved.
    pub encoder: EncoderSpec,
    /// Decides which notes of a large period, or of one patient, are read for their words.
    pub seed: u64,
}

impl Settings {
    /// The default of [`false_alerts`](Self::false_alerts).
    pub const FALSE_ALERTS: f64 = 0.05;
    /// The usual length of a period.
    pub const STEP: Step = Step::Month;

    /// Cuts the notes into periods of length `step`, by the column `date`. The encoder is the lexical one.
    pub fn new(date: impl Into<String>, step: Step) -> Self {
        Self {
            date: date.into(),
            step,
            day_first: None,
            false_alerts: Self::FALSE_ALERTS,
            watch: Vec::new(),
            segments: Vec::new(),
            prediction: None,
            label: None,
            threshold: None,
            reader: Reader::new(),
            encoder: EncoderSpec::new(Lexical::NAME),
            seed: DEFAULT_SEED,
        }
    }

    /// Reads the past notes, with every column that these settings name.
    pub fn read_past(&self, notes: impl Origin) -> Result<Corpus> {
        Ok(notes.read_with(&self.label.iter().fold(self.with_columns(), Reader::with_attribute))?)
    }

    /// Reads notes to check, which need no labels.
    pub fn read(&self, notes: impl Origin) -> Result<Corpus> {
        Ok(notes.read_with(&self.with_columns())?)
    }

    fn with_columns(&self) -> Reader {
        let columns = [&self.date].into_iter().chain(&self.segments).chain(&self.prediction);
        columns.fold(self.reader.clone(), Reader::with_attribute)
    }

    /// A later check may run in any folder.
    pub(crate) fn pin_model_folder(&mut self) {
        let is_local = self.encoder.server.is_none() && self.encoder.name != Lexical::NAME;
        if let (true, Ok(folder)) = (is_local, Path::new(&self.encoder.name).canonicalize()) {
            self.encoder.name = folder.to_string_lossy().into_owned();
        }
    }

    pub(crate) fn date_order(&self) -> Option<DateOrder> {
        self.day_first.map(|day_first| if day_first { DateOrder::DayFirst } else { DateOrder::MonthFirst })
    }

    /// Refuses settings that no monitor can have.
    pub fn check(&self) -> Result<()> {
        if !(self.false_alerts > 0.0 && self.false_alerts < 1.0) {
            return Err(Error::setting("false_alerts", "must be above 0 and below 1"));
        }
        if !Step::OF_CALENDAR.contains(&self.step) {
            return Err(Error::setting(
                "step",
                "must be year, quarter, month, week or day, since a monitor needs dates",
            ));
        }
        if self.label.is_some() && self.prediction.is_none() {
            return Err(Error::setting("label", "needs a column of scores"));
        }
        if self.watch.iter().any(|phrase| Document::new(phrase).tokens().is_empty()) {
            return Err(Error::setting("watch", "has a phrase with no word in it"));
        }
        Ok(())
    }
}

mod by_name {
    use noteshift_text::date::Step;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(super) fn serialize<S: Serializer>(step: &Step, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(step)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Step, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
