//! `mimic match`.

use std::path::{Path, PathBuf};

use noteshift::study::Databases;

use crate::bars::Bars;
use crate::output::{Outcome, print, tell, terminal};

#[derive(clap::Args)]
pub(crate) struct DatabaseFlags {
    /// The folder of MIMIC-III
    #[arg(value_name = "III_DIR")]
    iii: PathBuf,
    /// The folder of MIMIC-IV
    #[arg(value_name = "IV_DIR")]
    iv: PathBuf,
    /// The folder of MIMIC-III's CareVue subset, whose admissions cannot be in MIMIC-IV
    #[arg(long, value_name = "DIR")]
    carevue: Option<PathBuf>,
    /// The folder of MIMIC-IV-Note, or its table of discharge summaries [default: IV_DIR]
    #[arg(long, value_name = "PATH")]
    notes: Option<PathBuf>,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = noteshift::DEFAULT_SEED)]
    seed: u64,
    /// Print JSON in place of the tables
    #[arg(long)]
    pub(crate) json: bool,
}

impl DatabaseFlags {
    pub(crate) fn databases(&self) -> Databases {
        let databases = Databases::new(&self.iii, &self.iv).with_seed(self.seed);
        self.notes.iter().fold(self.carevue.iter().fold(databases, Databases::with_carevue), Databases::with_notes)
    }

    fn check_output(&self, output: &Path) -> Outcome {
        let inputs = [&self.iii, &self.iv].into_iter().chain(&self.carevue).chain(&self.notes);
        Ok(noteshift::mimic::check_output(output, inputs.map(PathBuf::as_path))?)
    }
}

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The CSV file to write, with a row for each matched pair
    #[arg(long, value_name = "F.csv")]
    out: PathBuf,
    /// Also write the admissions that fit each other equally well, and so are not paired
    #[arg(long, value_name = "F.csv")]
    ambiguous: Option<PathBuf>,
    /// Look for passages of one note in the other, in this many random pairs
    #[arg(long, value_name = "N")]
    check_passages: Option<usize>,
    #[command(flatten)]
    databases: DatabaseFlags,
}

impl Flags {
    pub(crate) fn run(&self) -> Outcome {
        let bars = Bars::default();
        [&self.out].into_iter().chain(&self.ambiguous).try_for_each(|path| self.databases.check_output(path))?;
        if self.ambiguous.as_ref() == Some(&self.out) {
            return Err("--out and --ambiguous name the same file".into());
        }
        let mut linkage = self.databases.databases().link(&bars)?;
        if let Some(most) = self.check_passages {
            linkage.check_passages(self.databases.notes.as_deref(), most, self.databases.seed, &bars)?;
        }
        linkage.write_pairs(&self.out)?;
        self.ambiguous.iter().try_for_each(|path| linkage.write_ambiguous(path))?;
        tell(format_args!(
            "Wrote {} pairs to {}. Links between the databases are derived data under PhysioNet's agreement.",
            linkage.matches().pairs.len(),
            self.out.display()
        ));
        print(if self.databases.json { linkage.json() } else { terminal().page(&linkage.page()) })
    }
}
