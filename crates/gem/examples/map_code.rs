//! Maps an ICD-10 diagnosis to ICD-9. `scripts/check-consumers` builds this outside the workspace.

use noteshift_gem::{Code, Gem, Grouping, IcdVersion};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [table, code] = [1, 2].map(|place| std::env::args().nth(place).ok_or("name a GEM file and a code"));
    let (gem, code) = (Gem::read(table?)?, Code::diagnosis(IcdVersion::Icd10, &code?)?);
    for option in gem.entry(code).ok_or("the table lacks that code")?.options(Grouping::Full) {
        println!("{}", option.iter().map(Code::dotted).collect::<Vec<_>>().join(" + "));
    }
    Ok(())
}
