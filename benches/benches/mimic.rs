//! Loads, matches and splits a synthetic hospital of MIMIC's real size, and reports the time and the peak memory.
//!
//! It writes the hospital first, and then measures in a process of its own, so that the peak is the workflow's alone.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Instant;

use clap::Parser;
use noteshift::mimic::Split;
use noteshift::report::{Cell, Table};
use noteshift::study::{Databases, Dataset};
use noteshift::synth::{Hospital, Truth};
use noteshift::{MatchedPair, Progress, Silent};
use noteshift_benches::{Outcome, peak_mib, print};

const MOST_SECONDS: f64 = 300.0;
const MOST_MIB: f64 = 2048.0;

/// Loads, matches and splits a synthetic hospital of MIMIC's real size.
#[derive(Parser)]
struct Flags {
    /// The share of the real size
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Measure on the hospital that is in this folder [default: write one to a temporary folder]
    #[arg(long, value_name = "DIR", conflicts_with = "scale")]
    hospital: Option<PathBuf>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Outcome {
    let flags = Flags::parse();
    flags.hospital.map_or_else(|| write_and_measure(flags.scale), |folder| measure(&folder))
}

fn write_and_measure(scale: f64) -> Outcome {
    let (hospital, folder) = (Hospital::real_size().with_gzip(true), tempfile::tempdir()?);
    let (iii, iv) = hospital.admissions();
    let scaled = |count: usize| (count as f64 * scale) as usize;
    hospital.with_admissions(scaled(iii), scaled(iv))?.write(folder.path(), &Silent)?;
    let status = Command::new(std::env::current_exe()?).arg("--hospital").arg(folder.path()).status()?;
    if status.success() { Ok(()) } else { Err(format!("the measurement failed ({status})").into()) }
}

fn measure(folder: &Path) -> Outcome {
    let (steps, start) = (Steps::default(), Instant::now());
    let databases = Databases::new(folder.join(Hospital::III), folder.join(Hospital::IV));
    let dataset = databases.with_carevue(folder.join(Hospital::CAREVUE)).split(&steps)?;
    let (seconds, peak) = (start.elapsed().as_secs_f64(), peak_mib()?);

    let truth = Truth::read(folder)?;
    check(&dataset, &truth)?;
    let mut table = Table::new("Loading, matching and splitting a synthetic hospital", ["step", "seconds"]);
    for (step, seconds) in steps.done.into_inner()?.into_iter().filter(|(_, seconds)| *seconds >= 0.1) {
        table.push([step.replace(&format!("{}/", folder.display()), "").into(), Cell::number(seconds, 1)]);
    }
    table.push(["all".into(), Cell::number(seconds, 1)]);
    let note = format!(
        "Peak memory {peak:.0} MiB, of which {:.0} MiB are admission notes. {} and {} admissions, with {} and {} \
         discharge summaries. All {} unambiguous pairs were found, and no other.",
        held_mib(&dataset)?,
        truth.iii.admissions,
        truth.iv.admissions,
        truth.iii.summaries,
        truth.iv.summaries,
        dataset.linkage().matches().pairs.len(),
    );
    print(table.with_note(note).terminal())?;
    if seconds > MOST_SECONDS || peak > MOST_MIB {
        return Err(format!("that is over the budget of {MOST_SECONDS} seconds and {MOST_MIB} MiB").into());
    }
    Ok(())
}

fn check(dataset: &Dataset, truth: &Truth) -> Outcome {
    let planted = truth.pairs.iter().filter(|pair| !pair.ambiguous);
    let mut planted: Vec<_> = planted.map(|pair| MatchedPair::new(pair.hadm_id_iii, pair.hadm_id_iv)).collect();
    planted.sort_unstable();
    if dataset.linkage().matches().pairs == planted { Ok(()) } else { Err("the pairs are not the planted ones".into()) }
}

fn held_mib(dataset: &Dataset) -> Outcome<f64> {
    let mut bytes = 0;
    for split in [Split::IiiTrain, Split::IiiVal, Split::IiiTest, Split::IvHosp, Split::IvIcu] {
        bytes += dataset.notes(split)?.map(|(_, text)| text.len()).sum::<usize>();
    }
    Ok(bytes as f64 / f64::from(1 << 20))
}

/// Times each task that the workflow reports.
#[derive(Default)]
struct Steps {
    current: Mutex<Option<(String, Instant)>>,
    done: Mutex<Vec<(String, f64)>>,
}

impl Progress for Steps {
    fn start(&self, task: &str, _total: u64) {
        *self.current.lock().expect("no step panics") = Some((task.to_owned(), Instant::now()));
    }

    fn finish(&self) {
        let step = self.current.lock().expect("no step panics").take();
        self.done
            .lock()
            .expect("no step panics")
            .extend(step.map(|(task, start)| (task, start.elapsed().as_secs_f64())));
    }
}
