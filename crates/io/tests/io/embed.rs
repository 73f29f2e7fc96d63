use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ndarray::Array2;
use noteshift_core::{Embeddings, Encoder, EncoderInfo, Progress, Result, Side, Silent};
use noteshift_io::{EmbedJob, Reader, ReadyMade, Shard, Store};

use crate::assert_refused;

/// Gives the number that a text spells, `width` times, and fails at `stops_at`.
#[derive(Default)]
struct Numbers {
    width: usize,
    stops_at: Option<&'static str>,
    calls: Mutex<Vec<usize>>,
}

fn numbers(width: usize) -> Numbers {
    Numbers { width, ..Numbers::default() }
}

impl Encoder for Numbers {
    fn info(&self) -> EncoderInfo {
        EncoderInfo::new("numbers")
    }

    fn encode(&self, texts: &[&str], _: &dyn Progress) -> Result<Embeddings> {
        if self.stops_at.is_some_and(|text| texts.contains(&text)) {
            return Err(noteshift_core::Error::stage("stopped"));
        }
        self.calls.lock().unwrap().push(texts.len());
        let values: Vec<f32> = texts.iter().map(|text| text.parse().unwrap_or(0.0)).collect();
        Embeddings::new(Array2::from_shape_fn((texts.len(), self.width), |(row, _)| values[row]))?
            .with_truncated(texts.iter().map(|text| text.ends_with("000")).collect())
    }
}

/// A file with no ids whose notes are the numbers from 1.
fn notes(folder: &Path, count: usize) -> PathBuf {
    let path = folder.join("notes.csv");
    fs::write(&path, format!("text\n{}", (1..=count).map(|row| format!("{row}\n")).collect::<String>())).unwrap();
    path
}

fn ids(path: impl AsRef<Path>) -> Vec<usize> {
    Reader::new().with_text_column("id").read(path).unwrap().texts().iter().map(|id| id.parse().unwrap()).collect()
}

#[test]
fn a_stopped_job_keeps_the_old_file_and_carries_on_in_batches() {
    let folder = tempfile::tempdir().unwrap();
    let (path, out) = (notes(folder.path(), 20_000), folder.path().join("out.parquet"));
    let (job, store) = (EmbedJob::open(Reader::new(), &path).unwrap(), Store::open(folder.path().join("s")).unwrap());
    fs::write(&out, "old").unwrap();
    let first = Numbers { stops_at: Some("10000"), ..numbers(1) };
    let error = job.write(Shard::WHOLE, &store.clone().wrap(&first), &out, &Silent).unwrap_err();
    assert_eq!((error.to_string().as_str(), fs::read_to_string(&out).unwrap().as_str()), ("stopped", "old"));

    let second = numbers(1);
    let written = job.write(Shard::WHOLE, &store.wrap(&second), &out, &Silent).unwrap();
    assert_eq!((written.notes, written.blank, written.truncated), (20_000, 0, 20));
    let [before, after] = [first, second].map(|encoder| encoder.calls.into_inner().unwrap().iter().sum::<usize>());
    assert!(before > 8192 && before + after == 20_000, "{before} + {after}");
    let corpus = noteshift_io::read(&path).unwrap();
    let ready = ReadyMade::new("embedding").by_row(Side::A, &corpus, &out).unwrap();
    assert_eq!(
        ready.encode(&corpus.texts(), &Silent).unwrap().view(),
        numbers(1).encode(&corpus.texts(), &Silent).unwrap().view()
    );

    let bare = numbers(1);
    job.write(Shard::WHOLE, &bare, &out, &Silent).unwrap();
    assert_eq!(bare.calls.into_inner().unwrap(), [8192, 8192, 3616]);
}

#[test]
fn shards_end_to_end_are_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let (job, out) =
        (EmbedJob::open(Reader::new(), notes(folder.path(), 10)).unwrap(), folder.path().join("o.parquet"));
    for count in [1, 3, 10, 13] {
        let shard = |number| {
            job.write(format!("{number}/{count}").parse().unwrap(), &numbers(2), &out, &Silent).unwrap();
            ids(&out)
        };
        let shards: Vec<_> = (1..=count).map(shard).collect();
        assert!(shards.iter().all(|shard| shard.len().abs_diff(10 / count) <= 1));
        assert_eq!(shards.concat(), Vec::from_iter(1..=10));
    }
    for bad in ["0/4", "5/4", "1/0", "2", "-1/2", "a/b"] {
        assert_refused(bad.parse::<Shard>(), &[bad, "from 1 to N"]);
    }
}

#[test]
fn row_numbers_join_only_the_embeddings_of_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let embed = |name: &str, texts: &str| {
        let (path, out) = (folder.path().join(format!("{name}.csv")), folder.path().join(name));
        fs::write(&path, format!("text\n{texts}")).unwrap();
        fs::create_dir(&out).unwrap();
        let job = EmbedJob::open(Reader::new(), &path).unwrap();
        for number in [1, 2] {
            job.write(Shard::new(number, 2).unwrap(), &numbers(1), out.join(format!("{number}.parquet")), &Silent)
                .unwrap();
        }
        (noteshift_io::read(path).unwrap(), out)
    };
    let [(a, for_a), (b, for_b), (_, for_both)] =
        [("a", "5\n6\n"), ("b", "7\n8\n"), ("both", "5\n6\n7\n8\n")].map(|(name, texts)| embed(name, texts));
    let join = |for_a, for_b| ReadyMade::new("embedding").by_id(Side::A, &a, for_a)?.by_id(Side::B, &b, for_b);
    assert_eq!(join(&for_a, &for_b).unwrap().encode(&["8"], &Silent).unwrap().view()[[0, 0]], 8.0);
    for (for_a, for_b) in [(&for_both, &for_both), (&for_b, &for_a), (&for_a, &for_both)] {
        assert!(join(for_a, for_b).unwrap_err().to_string().contains("row numbers cannot join"));
    }
}

#[test]
fn a_late_fault_is_found_first_and_a_changed_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, out) = (notes(folder.path(), 5), folder.path().join("out.parquet"));
    let job = EmbedJob::open(Reader::new(), &path).unwrap();
    notes(folder.path(), 4);
    let error = job.write(Shard::WHOLE, &numbers(1), &out, &Silent).unwrap_err();
    assert!(error.to_string().contains("changed") && !out.exists(), "{error}");
    fs::write(&path, "text\n1\n\"secret").unwrap();
    assert_refused(EmbedJob::open(Reader::new(), &path), &["open quote"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_look_up_reads_a_small_part_of_the_store() {
    let bytes_read = || -> usize {
        let counters = fs::read_to_string("/proc/thread-self/io").unwrap();
        counters.lines().find_map(|line| line.strip_prefix("rchar: ")).unwrap().parse().unwrap()
    };
    let folder = tempfile::tempdir().unwrap();
    let (encoder, texts) = (numbers(384), Vec::from_iter((0..20_000).map(|number| number.to_string())));
    let stored = Store::open(&folder).unwrap().wrap(&encoder);
    stored.encode(&Vec::from_iter(texts.iter().map(String::as_str)), &Silent).unwrap();
    encoder.calls.lock().unwrap().clear();

    let before = bytes_read();
    stored.encode(&Vec::from_iter(texts.iter().step_by(200).map(String::as_str)), &Silent).unwrap();
    let read = bytes_read() - before;
    assert!((100 * 384 * 4..20_000 * 384 * 4 / 10).contains(&read), "{read}");
    assert!(encoder.calls.lock().unwrap().is_empty());
}
