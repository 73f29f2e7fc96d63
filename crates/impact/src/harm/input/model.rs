//! A user's model, at hand as a function.

use noteshift_core::ndarray::{Array2, ArrayView1};
use noteshift_core::{Corpus, Error, Note, Progress, Result, Task, TaskKind};
use noteshift_eval::outcome::LabelColumn;
use noteshift_io::TextFunction;

/// A model that scores any text, so that the notes need no column of scores.
///
/// It gives a number for each class or label. A binary model may give only that of the positive class. Without
/// [`with_classes`](Self::with_classes) they are in sorted order, or in that of the columns of labels.
///
/// ```
/// use noteshift::impact::{Impact, ScoreColumns, Scorer, TextEstimator};
/// use noteshift::io::TextFunction;
/// use noteshift::ndarray::Array2;
///
/// let risk = |text: &str| if text.contains("septic") { 0.9 } else { 0.1 };
/// let model = Scorer::new(TextFunction::new("keyword", move |texts| {
///     Ok(Array2::from_shape_fn((texts.len(), 1), |(row, _)| risk(texts[row])))
/// }));
/// let columns = ScoreColumns::of_scorer(model.clone(), &["sepsis"])?;
/// let impact = Impact::new().with_estimator(TextEstimator::new().with_scorer(model));
/// # Ok::<(), noteshift::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Scorer {
    function: TextFunction,
    pub(super) classes: Vec<String>,
}

impl Scorer {
    /// The model behind `function`.
    pub fn new(function: TextFunction) -> Self {
        Self { function, classes: Vec::new() }
    }

    /// Names the class that each of its numbers is for.
    pub fn with_classes(self, classes: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { classes: classes.into_iter().map(Into::into).collect(), ..self }
    }

    /// For each of the task's labels, the score of each text.
    pub fn scores(&self, task: &Task, texts: &[&str], progress: &dyn Progress) -> Result<Vec<Vec<f64>>> {
        if texts.is_empty() {
            return Ok(vec![Vec::new(); task.labels().len()]);
        }
        let rows = self.function.apply("Scoring notes", texts, progress)?;
        if !rows.iter().all(|score| score.is_finite()) {
            return Err(refusal("gave a score that is NaN or infinite"));
        }
        Ok(self.columns(task, &rows)?.iter().map(|column| column.to_vec()).collect())
    }

    fn columns<'a>(&self, task: &Task, rows: &'a Array2<f64>) -> Result<Vec<ArrayView1<'a, f64>>> {
        let (labels, width) = (task.labels(), rows.ncols());
        let named = |label: &String| self.classes.iter().position(|own| own.to_lowercase() == label.to_lowercase());
        let by_name: Option<Vec<usize>> = labels.iter().map(named).collect();
        let places = match (task.kind(), by_name) {
            (_, Some(places)) if width == self.classes.len() => places,
            (TaskKind::Binary, _) if width == 2 => vec![self.positive(task)?],
            _ if width == labels.len() => (0..width).collect(),
            (kind, _) => {
                let (name, needed) = (task.name(), labels.len());
                return Err(refusal(format!(
                    "gives {width} scores for a note, and the {kind} `{name}` needs {needed}"
                )));
            }
        };
        Ok(places.into_iter().map(|place| rows.column(place)).collect())
    }

    /// Which of two classes says yes. In sorted order it is the second, however yes and no are spelled.
    fn positive(&self, task: &Task) -> Result<usize> {
        if self.classes.is_empty() {
            return Ok(1);
        }
        let classes: Corpus =
            self.classes.iter().map(|class| Note::new("", "-").with_attribute("class", class.as_str())).collect();
        match LabelColumn::new("class").read_for(task, &classes).as_ref().map(|(read, _)| read.labels()) {
            Ok([first, second]) if first.len() != second.len() => Ok(second.len()),
            _ => Err(refusal(format!("has classes that are not yes and no, as the values of `{}` are", task.name()))),
        }
    }
}

fn refusal(problem: impl Into<String>) -> Error {
    Error::contract("model", None, problem)
}
