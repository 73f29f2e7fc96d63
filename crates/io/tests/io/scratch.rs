use std::sync::Arc;

use noteshift_core::{Corpus, Scratch, Tape};
use noteshift_io::{Reader, ScratchFile};

use crate::{assert_warns, read_with};

const ROWS: &str = "id,line,text\n7,2,ver.\n8,1,Fièvre.\n7,1,No fe\n9,1, \n7,1,No fe\n";

fn in_memory(corpus: &Corpus) -> Vec<bool> {
    corpus.notes().iter().map(|note| note.body().is_in_memory()).collect()
}

#[test]
fn only_text_past_the_first_bytes_leaves_memory() {
    let corpus = read_with(&Reader::new().with_scratch(ScratchFile::new().after(12)), "a.csv", ROWS).unwrap();
    assert_eq!(in_memory(&corpus), [true, true, false, true, false]);
    assert_eq!(corpus.texts(), ["ver.", "Fièvre.", "No fe", " ", "No fe"]);
}

#[test]
fn pieces_are_joined_from_the_scratch_file() {
    let reader = Reader::new().with_part_column("line").with_scratch(ScratchFile::new().after(0));
    let corpus = read_with(&reader, "a.csv", ROWS).unwrap();
    assert_eq!(in_memory(&corpus), [false, false, true]);
    assert_eq!(corpus.texts(), ["No fever.", "Fièvre.", " "]);
    assert_warns(&corpus, &["1 repeating a piece"]);
}

#[test]
fn a_stream_never_goes_to_disk() {
    let corpus = Reader::new().with_scratch(ScratchFile::new().after(0)).read_from("a query", ROWS.as_bytes()).unwrap();
    assert_eq!(in_memory(&corpus), [true; 5]);
}

#[test]
fn a_folder_that_cannot_be_written_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let reader = Reader::new().with_scratch(ScratchFile::in_folder(folder.path().join("absent")).after(0));
    let corpus = read_with(&reader, "a.csv", ROWS).unwrap();
    assert_eq!(corpus.texts(), ["ver.", "Fièvre.", "No fe", " ", "No fe"]);
    assert_warns(&corpus, &["held in memory", "absent"]);
}

#[test]
fn tapes_that_grow_side_by_side_read_back_whole() {
    // The first runs are declined, and go with a later one.
    let scratch: Arc<dyn Scratch> = Arc::new(ScratchFile::new().after(10_000));
    let (mut rows, mut halves) = (Tape::default(), Tape::default());
    for number in 0..600_000u32 {
        rows.push(number, Some(&scratch));
        halves.push(f64::from(number) / 2.0, Some(&scratch));
    }
    assert!(matches!(rows.read(), std::borrow::Cow::Owned(rows) if rows.iter().copied().eq(0..600_000)));
    assert!(halves.read().iter().copied().eq((0..600_000).map(|number| f64::from(number) / 2.0)));
}
