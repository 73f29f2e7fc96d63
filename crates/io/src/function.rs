//! A model that runs elsewhere, and is reached through a function.

use std::fmt;
use std::sync::Arc;

use ndarray::{Array2, s};
use noteshift_core::{Embeddings, Encoder, EncoderInfo, Error, Progress, Result, task};

const BATCH_TEXTS: usize = 256;

type Function = dyn Fn(&[&str]) -> Result<Array2<f64>> + Send + Sync;

/// A function that gives a row of numbers for each text. It is called a batch at a time, so that the work shows its
/// progress and can be cancelled. It serves as an [`Encoder`].
///
/// ```
/// use noteshift_core::{Encoder, Silent, ndarray::Array2};
///
/// let lengths = |texts: &[&str]| Ok(Array2::from_shape_fn((texts.len(), 1), |(row, _)| texts[row].len() as f64));
/// let encoder = noteshift_io::TextFunction::new("lengths", lengths);
/// assert_eq!(encoder.encode(&["Well."], &Silent)?.view()[[0, 0]], 5.0);
/// # Ok::<(), noteshift_core::Error>(())
/// ```
#[derive(Clone)]
pub struct TextFunction {
    name: String,
    function: Arc<Function>,
}

impl TextFunction {
    /// Results record `name`. To be kept in a [`Store`](crate::Store), it must change whenever the function does.
    pub fn new(
        name: impl Into<String>,
        function: impl Fn(&[&str]) -> Result<Array2<f64>> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), function: Arc::new(function) }
    }

    /// The row of each text, as the task `title`.
    pub fn apply(&self, title: &str, texts: &[&str], progress: &dyn Progress) -> Result<Array2<f64>> {
        task(progress, title, texts.len(), || self.rows(texts, progress, |number| number))
    }

    /// Texts are dealt to the batches in turn. A function that learns from its batch then cannot set the sides apart.
    fn rows<T: Clone + Default>(
        &self,
        texts: &[&str],
        progress: &dyn Progress,
        cast: fn(f64) -> T,
    ) -> Result<Array2<T>> {
        let batches = texts.len().div_ceil(BATCH_TEXTS);
        let mut all = Array2::default((texts.len(), 0));
        for first in 0..batches {
            Error::check_cancelled(progress)?;
            let batch: Vec<&str> = texts[first..].iter().copied().step_by(batches).collect();
            let rows = (self.function)(&batch)?;
            if first == 0 {
                all = Array2::default((texts.len(), rows.ncols()));
            }
            self.check(rows.dim(), (batch.len(), all.ncols()))?;
            all.slice_mut(s![first..;batches, ..]).assign(&rows.mapv(cast));
            progress.advance(batch.len() as u64);
        }
        Ok(all)
    }

    fn check(&self, (rows, width): (usize, usize), (texts, first_width): (usize, usize)) -> Result<()> {
        let problem = match width {
            _ if rows != texts => format!("gave {rows} rows for {texts} texts"),
            0 => "gave rows with no numbers".to_owned(),
            _ if width != first_width => {
                format!("gave rows of {first_width} numbers, and then of {width}; fit it beforehand")
            }
            _ => return Ok(()),
        };
        Err(Error::contract("function", Some(&self.name), problem))
    }
}

impl Encoder for TextFunction {
    fn info(&self) -> EncoderInfo {
        EncoderInfo::new(&self.name)
    }

    fn encode(&self, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings> {
        let narrow = |number| number as f32;
        Embeddings::new(task(progress, "Encoding notes", texts.len(), || self.rows(texts, progress, narrow))?)
    }
}

impl fmt::Debug for TextFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TextFunction({:?})", self.name)
    }
}
