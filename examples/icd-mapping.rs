//! Maps an admission's ICD-10 diagnoses to ICD-9's 3-digit groups.

use std::error::Error;

use noteshift::gem::{Gem, GemMapper, Policy};
use noteshift::synth::Hospital;
use noteshift::{Code, CodeMapper, Grouping, IcdVersion, Silent};

fn main() -> Result<(), Box<dyn Error>> {
    // The synthetic hospital has small tables. CMS's are read in the same way.
    let folder = tempfile::tempdir()?;
    Hospital::new().with_admissions(1, 1)?.with_notes(false).write(&folder, &Silent)?;
    let tables = Gem::read_folder(folder.path().join(Hospital::GEMS))?;

    // Depression is 296 or 311, so the policy decides what becomes of it.
    let diagnoses = [Code::diagnosis(IcdVersion::Icd10, "F32.9")?, Code::diagnosis(IcdVersion::Icd10, "I10")?];
    let seen_in_training = [Code::diagnosis(IcdVersion::Icd9, "311")?];
    for policy in [Policy::DropAdmission, Policy::KeepAll, Policy::MostFrequent(seen_in_training.into_iter().collect())]
    {
        let name = policy.name();
        let mapper = GemMapper::new(tables.clone(), IcdVersion::Icd9, policy)?.with_grouping(Grouping::ThreeDigits);
        match mapper.map(&diagnoses)?.targets() {
            Some(targets) => println!("{name}: {}", targets.iter().map(Code::dotted).collect::<Vec<_>>().join(" ")),
            None => println!("{name}: the admission is dropped"),
        }
    }
    Ok(())
}
