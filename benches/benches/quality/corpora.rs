//! The real notes, and features of them.

use std::collections::BTreeMap;
use std::path::Path;

use noteshift::induce::Feature;
use noteshift::io::Reader;
use noteshift::{Corpus, Note};
use noteshift_benches::Outcome;

/// Notes in which shifts are induced.
pub(crate) struct Source {
    pub(crate) name: &'static str,
    pub(crate) corpus: Corpus,
    pub(crate) binary: Vec<Feature>,
    pub(crate) continuous: Vec<Feature>,
    /// The notes on a side, and those held out.
    pub(crate) sizes: [usize; 2],
}

/// The specialties of MTSamples that have over 300 notes.
pub(crate) const SPECIALTIES: [&str; 4] =
    ["Surgery", "Consult - History and Phy.", "Cardiovascular / Pulmonary", "Orthopedic"];

pub(crate) fn vaers(data: &Path) -> Outcome<Source> {
    let mut binary = ["died", "hospitalized", "female"].map(Feature::column).to_vec();
    binary.push(Feature::list_holds("vax_types", "VARCEL"));
    let continuous = ["age_years", "hosp_days", "onset_days"].map(Feature::column).to_vec();
    let columns = binary.iter().chain(&continuous).filter_map(Feature::attribute);
    let corpus = columns.fold(Reader::new(), Reader::with_attribute).read(data.join("vaers/bench.csv.gz"))?;
    Ok(Source { name: "VAERS", corpus, binary, continuous, sizes: [500, 200] })
}

/// Each text once, with all the specialties that it is filed under.
pub(crate) fn mtsamples(data: &Path) -> Outcome<Source> {
    let filed = Reader::new().with_attribute("specialty").read(data.join("mtsamples/mtsamples.csv.gz"))?;
    let mut by_text: BTreeMap<&str, (&str, Vec<&str>)> = BTreeMap::new();
    for note in filed.notes().iter().filter(|note| !note.is_blank()) {
        by_text.entry(note.text()).or_insert((note.id(), Vec::new())).1.extend(note.attribute("specialty"));
    }
    let age = |note: &Note| note.text().split_once("-year-old")?.0.rsplit(' ').next()?.parse().ok();
    let note = |(text, (id, specialties)): (&str, (&str, Vec<&str>))| {
        let note = Note::new(id, text).with_attribute("specialty", specialties.join(";"));
        let stated = age(&note).map(|age: f64| age.to_string()).unwrap_or_default();
        note.with_attribute("age", stated).with_attribute("surgery", specialties.contains(&"Surgery").to_string())
    };
    Ok(Source {
        name: "MTSamples",
        corpus: by_text.into_iter().map(note).collect(),
        binary: SPECIALTIES.map(|specialty| Feature::list_holds("specialty", specialty)).to_vec(),
        continuous: vec![Feature::from_fn("stated age", age)],
        sizes: [250, 100],
    })
}

pub(crate) fn aci_bench(data: &Path) -> Outcome<Corpus> {
    Ok(Reader::new()
        .with_text_column("note")
        .with_id_column("encounter_id")
        .read(data.join("aci-bench/notes.csv.gz"))?)
}
