//! Notes that are not in memory.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use noteshift::io::ScratchFile;
use noteshift::{Corpus, Note, Pipeline, PipelineBuilder, Scratch, Shift, Texts};

/// Counts the bytes that it takes.
struct Counted(ScratchFile, AtomicUsize);

impl Scratch for Counted {
    fn put(&self, bytes: &[u8]) -> Option<u64> {
        self.1.fetch_add(bytes.len(), Relaxed);
        self.0.put(bytes)
    }

    fn get(&self, place: u64, bytes: &mut [u8]) {
        self.0.get(place, bytes);
    }
}

/// The result for notes that were set aside. None may come back for good, and their lists must go the same way.
pub(crate) fn explain_aside(builder: PipelineBuilder, sides: [&Corpus; 2]) -> Shift {
    let counted = Arc::new(Counted(ScratchFile::new().after(0), 0.into()));
    let scratch: Arc<dyn Scratch> = counted.clone();
    let [a, b] = sides.map(|side| side.with_notes(side.notes().iter().map(|note| note.clone().set_aside(&scratch))));
    let of_text = counted.1.load(Relaxed);
    let shift = builder.build().unwrap().explain(&a, &b).unwrap().with_scores(&b);
    assert!(a.notes().iter().chain(b.notes()).all(|note| note.is_blank() == note.body().is_in_memory()));
    assert!(counted.1.load(Relaxed) > of_text);
    shift
}

fn assert_same_either_way(builder: impl Fn() -> PipelineBuilder, [a, b]: [&Corpus; 2]) -> Shift {
    let held = builder().build().unwrap().explain(a, b).unwrap().with_scores(b);
    assert!(noteshift::report::json(&explain_aside(builder(), [a, b])) == noteshift::report::json(&held));
    held
}

#[test]
fn a_flawed_feed_in_segments_gives_the_same_result_from_a_scratch_file() {
    let (a, b) = noteshift::synth::demo(0);
    let placed = |row: usize, text: &str| {
        Note::new(row.to_string(), text)
            .with_attribute("ward", ["east", "west"][row % 2])
            .with_attribute("bed", ["1", "2", "3"][row % 3])
    };
    let damaged = |(row, text): (usize, &str)| match row % 11 {
        0 => placed(row, " "),
        1 => placed(row, "See the scanned document."),
        2 | 3 => placed(row, &text[..text.floor_char_boundary(150)]),
        _ => placed(row, text),
    };
    let a: Corpus = a.texts().into_iter().enumerate().map(|(row, text)| placed(row, text)).collect();
    let b: Corpus = b.texts().into_iter().enumerate().map(damaged).collect();
    let shift = assert_same_either_way(|| Pipeline::builder().segment("ward").adjust("bed"), [&a, &b]);
    let labels = crate::confirmed_labels(&shift).join("; ");
    assert!(["blank", "canned", "cut off at 150"].iter().all(|flaw| labels.contains(flaw)), "{labels}");
}

#[test]
fn a_stage_that_borrows_the_text_still_gets_it() {
    let scratch: Arc<dyn Scratch> = Arc::new(ScratchFile::new().after(0));
    let notes = ["No fever.", "Fièvre à 39 °C.", "No fever."].map(|text| Note::new("1", text).set_aside(&scratch));
    assert!(notes[0] == notes[2] && notes[0] != notes[1] && notes[0] == Note::new("1", "No fever."));
    assert_eq!(Texts::of_notes(&notes[..2]).rows(), ["No fever.", "Fièvre à 39 °C."]);
    assert_eq!(notes.each_ref().map(|note| note.body().is_in_memory()), [true, true, false]);
}

#[test]
fn a_scratch_that_fills_up_after_the_notes_costs_only_memory_and_says_so() {
    /// Takes so many more things.
    struct Small(ScratchFile, AtomicUsize);

    impl Scratch for Small {
        fn put(&self, bytes: &[u8]) -> Option<u64> {
            self.1.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(1)).ok().and_then(|_| self.0.put(bytes))
        }

        fn get(&self, place: u64, bytes: &mut [u8]) {
            self.0.get(place, bytes);
        }

        fn warning(&self) -> Option<String> {
            (self.1.load(Relaxed) == 0).then(|| "it is full".to_owned())
        }
    }

    let (a, b) = noteshift::synth::demo(0);
    let scratch: Arc<dyn Scratch> = Arc::new(Small(ScratchFile::new().after(0), (a.len() + b.len() + 3).into()));
    let [x, y] = [&a, &b].map(|side| side.with_notes(side.notes().iter().map(|note| note.clone().set_aside(&scratch))));
    let (aside, held) = (crate::explain(&x, &y), crate::explain(&a, &b));
    assert_eq!(aside.warnings, ["it is full"]);
    assert!(aside.findings == held.findings);
}

mod real_data {
    use super::*;

    #[test]
    #[ignore = "needs NOTESHIFT_DATA"]
    fn two_corpora_give_the_same_result_from_a_scratch_file() {
        let folder = std::path::PathBuf::from(std::env::var_os("NOTESHIFT_DATA").unwrap());
        for file in ["vaers/bench.csv.gz", "mtsamples/mtsamples.csv.gz"] {
            let all = noteshift::io::read(folder.join(file)).unwrap();
            let [a, b] = [&all.notes()[..400], &all.notes()[all.len() - 400..]].map(|own| all.with_notes(own.to_vec()));
            assert!(!assert_same_either_way(Pipeline::builder, [&a, &b]).findings.is_empty());
        }
    }
}
