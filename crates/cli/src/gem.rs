//! Maps codes between ICD-9 and ICD-10 with the General Equivalence Mappings.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use noteshift::coding::{self, CodingStudy, TableStats, Translation};
use noteshift::gem::{Error, Frequencies, Gem, GemMapper, TableId};
use noteshift::io::check_output;
use noteshift::mimic::Database;
use noteshift::report::{Page, Table, Terminal};
use noteshift::{Grouping, IcdVersion};

use crate::bars::Bars;
use crate::flags::PolicyName;
use crate::host::{Forms, Host};
use crate::output::{Outcome, print, tell, terminal};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Count a table's source codes by mapping type
    Stats(TableFlags),
    /// List the options of some codes
    Map {
        #[command(flatten)]
        table: TableFlags,
        /// Source codes, with or without their dots
        #[arg(required = true, value_name = "CODE")]
        codes: Vec<String>,
    },
    /// Show the admissions that cannot be mapped, the codes responsible, and what each policy keeps
    Study {
        #[command(flatten)]
        data: DataFlags,
        /// JSON on standard output in place of the tables
        #[arg(long)]
        json: bool,
        /// Also write a report with the plots
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
    },
    /// Map every admission's codes, and record how each was mapped
    Apply {
        #[command(flatten)]
        data: DataFlags,
        /// What to do with a code that has several options
        #[arg(long, default_value = noteshift::gem::Policy::RECOMMENDED)]
        policy: PolicyName,
        /// The ICD version to map to
        #[arg(long, value_name = "9|10", default_value = coding::TARGET.number().to_string(), value_parser = version)]
        to: IcdVersion,
        /// The file to write, with a row for each code of each admission
        #[arg(long, value_name = "F.csv")]
        out: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct TableFlags {
    /// A table in CMS's or NBER's form, such as 2018_I10gem.txt
    gem_file: PathBuf,
    /// Which table it is, if its name does not tell: diagnoses-10-to-9, procedures-10-to-9, diagnoses-9-to-10 or
    /// procedures-9-to-10
    #[arg(long)]
    table: Option<TableId>,
    /// Group the targets
    #[arg(long, default_value = name(Grouping::default()), value_parser = groupings())]
    digits: Grouping,
    /// JSON on standard output in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub(crate) struct DataFlags {
    /// A folder of GEM tables under CMS's or NBER's names, or one table
    gems: PathBuf,
    /// MIMIC-IV or MIMIC-III, as PhysioNet ships it
    mimic_dir: PathBuf,
    /// Group the targets
    #[arg(long, default_value = name(coding::GROUPING), value_parser = groupings())]
    digits: Grouping,
    /// Count frequencies in this database, not in MIMIC_DIR's own admissions of the target version
    #[arg(long, value_name = "DIR")]
    train: Option<PathBuf>,
}

pub(crate) fn run(command: Command, host: &Host) -> Outcome {
    match command {
        Command::Stats(flags) => {
            let stats = TableStats::new(&flags.read()?, flags.digits);
            flags.show(host, &stats.to_table(), &|| stats.json())
        }
        Command::Map { table: flags, codes } => {
            let gem = flags.read()?;
            let found: Vec<_> = codes.iter().map(|code| Translation::new(&gem, code, flags.digits)).collect();
            flags.show(host, &Translation::to_table(&found), &|| Translation::json(&found))
        }
        Command::Study { data, json, html } => {
            html.iter().try_for_each(|path| check_output(path, data.files()))?;
            let (gems, database, frequencies) = data.read(coding::TARGET)?;
            let study = CodingStudy::run(&gems, &database, frequencies, data.digits, &Bars::default())?;
            html.map(|path| noteshift::io::write_public(path, study.page().html().as_bytes())).transpose()?;
            print(if json { study.json() } else { terminal().page(&study.page()) })
        }
        Command::Apply { data, policy, to, out } => apply(&data, policy, to, &out),
    }
}

fn apply(data: &DataFlags, policy: PolicyName, to: IcdVersion, out: &Path) -> Outcome {
    check_output(out, data.files())?;
    let (gems, database, frequencies) = data.read(to)?;
    if policy == PolicyName::MostFrequent && frequencies.is_none() {
        return Err(format!("there is no {to} code to count frequencies in: give --train or another --policy").into());
    }
    let policy = policy.build(|| frequencies.unwrap_or_default());
    let mapper = GemMapper::new(gems, to, policy)?.with_grouping(data.digits);
    let impact = coding::write_mapped(out, database.admissions(), &mapper)?;
    tell(format_args!(
        "Wrote the codes of {} admissions to {}: {} kept, {} of them with every code mapped or marked as having no map",
        impact.admissions,
        out.display(),
        impact.kept,
        impact.complete
    ));
    Ok(())
}

impl TableFlags {
    fn show(&self, host: &Host, table: &Table, json: &dyn Fn() -> String) -> Outcome {
        let page = &|| Page::new("General Equivalence Mappings").with_table(table.clone()).html();
        host.show(self.json, Forms { summary: &|terminal: Terminal| terminal.table(table), json, page })
    }

    fn read(&self) -> Outcome<Gem> {
        match self.table.map_or_else(|| Gem::read(&self.gem_file), |table| Gem::read_as(&self.gem_file, table)) {
            Err(error @ Error::UnknownTable { .. }) => {
                Err(format!("{error}: give --table with one of {}", TableId::ALL.map(TableId::name).join(", ")).into())
            }
            result => Ok(result?),
        }
    }
}

impl DataFlags {
    fn read(&self, target: IcdVersion) -> Outcome<(Vec<Gem>, Database, Option<Frequencies>)> {
        let gems = Gem::read_folder(&self.gems)?;
        let database = Database::open(&self.mimic_dir, &Bars::default())?;
        let training = self.train.as_ref().map(|folder| Database::open(folder, &Bars::default())).transpose()?;
        let frequencies = coding::frequencies(training.as_ref().unwrap_or(&database).admissions(), target);
        Ok((gems, database, frequencies))
    }

    /// The files that an output must not replace.
    fn files(&self) -> Vec<PathBuf> {
        let databases = self.train.iter().chain([&self.mimic_dir]);
        let folders = databases
            .flat_map(|folder| ["hosp", "icu"].map(|module| folder.join(module)).into_iter().chain([folder.clone()]));
        let entries =
            folders.chain([self.gems.clone()]).filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        entries.map(|entry| entry.path()).chain([self.gems.clone()]).collect()
    }
}

const GROUPINGS: [(&str, Grouping); 3] =
    [("3", Grouping::ThreeDigits), ("4", Grouping::FourDigits), ("all", Grouping::Full)];

fn name(grouping: Grouping) -> Option<&'static str> {
    GROUPINGS.into_iter().find(|named| named.1 == grouping).map(|(name, _)| name)
}

fn groupings() -> impl TypedValueParser<Value = Grouping> {
    let named = |name: String| GROUPINGS.into_iter().find(|named| named.0 == name).map(|named| named.1);
    PossibleValuesParser::new(GROUPINGS.map(|(name, _)| name))
        .try_map(move |name| named(name).ok_or("it is no grouping"))
}

fn version(text: &str) -> Result<IcdVersion, &'static str> {
    text.parse().ok().and_then(IcdVersion::from_number).ok_or("it must be 9 or 10")
}
