//! Whoever runs a subcommand: the terminal, or a program that has notes and models in memory.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{ArgMatches, FromArgMatches};
use noteshift::impact::Scorer;
use noteshift::io::{Frame, Origin, Reader, ReadyMade, TextFunction};
use noteshift::ndarray::{Array2, ArrayView2, Axis};
use noteshift::report::{Page, Terminal};
use noteshift::{Corpus, Encoder, Error, Progress, Side};

use crate::Command;
use crate::bars::Bars;
use crate::output::{Alerted, Outcome, print, terminal};

/// Runs `explain`, `trend`, `impact`, `monitor`, `gem map` or `gem stats` inside another program, with what flags
/// cannot carry. So that program has the command's options, defaults and results, and declares none of them.
///
/// ```
/// use std::sync::Arc;
///
/// let arguments = ["noteshift", "explain", "--demo", "--encoder", "lexical"];
/// let matches = noteshift_cli::command().try_get_matches_from(arguments)?;
/// let answer = noteshift_cli::Host::new(Arc::new(noteshift::Silent)).call(&matches)?;
/// assert!(answer.summary.starts_with("The notes shifted"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Host {
    /// Each is read in place of the file of its name.
    pub frames: HashMap<PathBuf, Box<dyn Frame>>,
    /// Takes the place of the encoder's flags.
    pub encoder: Option<OwnEncoder>,
    /// The model for `impact`.
    pub scorer: Option<Scorer>,
    pub(crate) progress: Arc<dyn Progress>,
    /// Where the result goes, if it is not printed.
    answer: Option<OnceCell<Answer>>,
}

/// Vectors that the host makes.
#[derive(Debug)]
pub enum OwnEncoder {
    /// For any text.
    Function(TextFunction),
    /// A row for each note: in an array for each input, or in one for all.
    Arrays(Vec<Array2<f32>>),
}

/// A result, in each of its forms.
#[non_exhaustive]
pub struct Answer {
    /// What the command prints.
    pub summary: String,
    /// What it prints with `--json`.
    pub json: String,
    /// A whole HTML file, which is as private as the notes.
    pub page: String,
}

/// How to make each form of a result.
pub(crate) struct Forms<'a> {
    pub(crate) summary: &'a dyn Fn(Terminal) -> String,
    pub(crate) json: &'a dyn Fn() -> String,
    pub(crate) page: &'a dyn Fn() -> String,
}

impl Host {
    /// A host that gives nothing yet, and hears of the work through `progress`.
    pub fn new(progress: Arc<dyn Progress>) -> Self {
        Self { frames: HashMap::new(), encoder: None, scorer: None, progress, answer: Some(OnceCell::new()) }
    }

    /// Runs the subcommand in `matches`, which come from [`command`](crate::command). An alert is no error.
    pub fn call(self, matches: &ArgMatches) -> Outcome<Answer> {
        match Command::from_arg_matches(matches)?.run(&self) {
            Err(error) if !error.is::<Alerted>() => Err(error),
            _ => Ok(self.answer.and_then(OnceCell::into_inner).ok_or("this subcommand gives a host no result")?),
        }
    }

    pub(crate) fn terminal() -> Self {
        Self { answer: None, ..Self::new(Arc::new(Bars::default())) }
    }

    pub(crate) fn input<'a>(&'a self, path: &'a Path) -> impl Origin {
        Input { path, frame: self.frames.get(path).map(Box::as_ref) }
    }

    pub(crate) fn read(&self, reader: &Reader, path: &Path) -> Result<Corpus, noteshift::io::Error> {
        self.input(path).read_with(reader)
    }

    /// The host's encoder for these inputs, or else the one that `usual` builds.
    pub(crate) fn encoder_or(
        &self,
        inputs: &[&Corpus],
        usual: impl FnOnce() -> Outcome<Box<dyn Encoder>>,
    ) -> Outcome<Box<dyn Encoder>> {
        let arrays = match &self.encoder {
            None => return usual(),
            Some(OwnEncoder::Function(function)) => return Ok(Box::new(function.clone())),
            Some(OwnEncoder::Arrays(arrays)) => arrays,
        };
        let arrays: Vec<ArrayView2<'_, f32>> = match (&arrays[..], inputs) {
            ([both], [a, b]) => {
                Error::check_shape("rows of embeddings for both sides", a.len() + b.len(), both.nrows())?;
                <[_; 2]>::from(both.view().split_at(Axis(0), a.len())).into()
            }
            _ => arrays.iter().map(|array| array.view()).collect(),
        };
        Error::check_shape("arrays of embeddings", inputs.len(), arrays.len())?;
        let mut sides = [Side::A, Side::B].into_iter().zip(inputs).zip(arrays);
        let empty = ReadyMade::new(ReadyMade::COLUMN);
        Ok(Box::new(sides.try_fold(empty, |vectors, ((side, notes), rows)| vectors.by_array(side, notes, rows))?))
    }

    /// Gives the result. Files are written after this, so work that was cancelled writes none.
    pub(crate) fn show(&self, as_json: bool, Forms { summary, json, page }: Forms<'_>) -> Outcome {
        Error::check_cancelled(&self.progress)?;
        let Some(answer) = &self.answer else { return print(if as_json { json() } else { summary(terminal()) }) };
        answer.get_or_init(|| Answer { summary: summary(Terminal::new()), json: json(), page: page() });
        Ok(())
    }

    pub(crate) fn show_page(&self, as_json: bool, page: &Page, json: &dyn Fn() -> String) -> Outcome {
        self.show(as_json, Forms { summary: &|terminal| terminal.page(page), json, page: &|| page.html() })
    }
}

struct Input<'a> {
    path: &'a Path,
    frame: Option<&'a dyn Frame>,
}

impl Origin for Input<'_> {
    fn read_with(&self, reader: &Reader) -> Result<Corpus, noteshift::io::Error> {
        match self.frame {
            Some(frame) => reader.read_frame(&self.path.to_string_lossy(), frame),
            None => reader.read(self.path),
        }
    }
}
