//! Notes that are held in several rows, in any order.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use noteshift_core::{Scratch, Text, cell_value};

use super::limits;
use super::remarks::{PassedOver, Remarks};
use super::row::Row;
use crate::{Error, Limit};

/// A row, after its number in the note and before the text that was taken from it. A note of one row needs no number.
type Piece = (Option<u64>, Row, Text);

/// The rows of each note, in order of first appearance.
#[derive(Default)]
pub(super) struct Pieces {
    by_id: HashMap<String, usize>,
    notes: Vec<Vec<Piece>>,
}

impl Pieces {
    pub(super) fn add(
        &mut self,
        path: &Path,
        part: &str,
        mut row: Row,
        scratch: Option<&Arc<dyn Scratch>>,
    ) -> Result<(), Error> {
        let number = cell_value(part).map(str::parse).transpose();
        let number = number.map_err(|_| refuse(path, &row, "has a part that is not a whole number"))?;
        let id = cell_value(&row.id).unwrap_or(&row.id).to_owned();
        let note = *self.by_id.entry(id).or_insert_with(|| {
            self.notes.push(Vec::new());
            self.notes.len() - 1
        });
        let text = scratch.into_iter().fold(Text::new(std::mem::take(&mut row.text).into()), Text::set_aside);
        self.notes[note].push((number, row, text));
        Ok(())
    }

    /// Each note is joined only when it is asked for.
    pub(super) fn join<'a>(
        mut self,
        path: &'a Path,
        remarks: &mut Remarks,
    ) -> impl Iterator<Item = Result<Row, Error>> + use<'a> {
        // Systems count from 0 or from 1.
        let first = self.notes.iter().flatten().filter_map(|piece| piece.0).min().unwrap_or(0).min(1);
        let mut with_gaps = 0;
        for pieces in &mut self.notes {
            pieces.sort_by_key(|piece| piece.0);
            let given = pieces.len();
            pieces.dedup_by(|x, y| (x.0, &x.2, &x.1.group) == (y.0, &y.2, &y.1.group));
            (pieces.len()..given).for_each(|_| remarks.pass_over(PassedOver::RepeatedPiece));
            with_gaps += usize::from(pieces.iter().zip(first..).any(|(piece, due)| piece.0.is_some_and(|n| n != due)));
        }
        if with_gaps > 0 {
            let (all, path) = (self.notes.len(), path.display());
            remarks
                .warn(format!("{with_gaps} of the {all} notes of {path} skip a part number, and may lack some text"));
        }
        self.notes.into_iter().filter_map(|pieces| join(path, pieces).transpose())
    }
}

/// Each column takes the first value that any piece has.
fn join(path: &Path, pieces: Vec<Piece>) -> Result<Option<Row>, Error> {
    let mut pieces = pieces.into_iter();
    let Some((mut last, mut note, text)) = pieces.next() else { return Ok(None) };
    note.text = text.read().into_owned();
    for (number, piece, text) in pieces {
        if last.is_none() {
            return Err(refuse(path, &note, "has no part number, though other rows have its id"));
        }
        if note.group.is_some() && piece.group.is_some() && note.group != piece.group {
            return Err(refuse(path, &piece, "has the id of another patient's row"));
        }
        if number == last {
            return Err(refuse(path, &piece, "has the id and part number of another row, and other text"));
        }
        last = number;
        note.text.push_str(&text.read());
        if note.text.len() as u64 > limits::NOTE_BYTES {
            return Err(Error::too_large(path, Some(note.place), Limit::NoteBytes(limits::NOTE_BYTES)));
        }
        note.group = note.group.or(piece.group);
        for (value, other) in note.attributes.iter_mut().zip(piece.attributes) {
            if value.as_deref().and_then(cell_value).is_none() && other.is_some() {
                *value = other;
            }
        }
    }
    Ok(Some(note))
}

fn refuse(path: &Path, row: &Row, problem: &'static str) -> Error {
    Error::Piece { path: path.into(), place: row.place, problem }
}
