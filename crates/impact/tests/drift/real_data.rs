//! The same planted changes, in VAERS reports.

use std::path::Path;

use noteshift::drift::Sources;
use noteshift::io::Reader;
use noteshift::{Corpus, Note};

use crate::{HARMLESS, cut_short, planted, share_of_drop, study};

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn the_harmful_change_is_blamed_in_real_notes() {
    let file = Path::new(&std::env::var_os("NOTESHIFT_DATA").unwrap()).join("vaers/bench.csv.gz");
    let reports = Reader::new().with_attribute("hospitalized").read(file).unwrap();
    let label = |note: &Note| note.clone().with_attribute("outcome", note.attribute("hospitalized").unwrap());
    let part = |from: usize, to: usize| reports.notes()[from..to].iter().map(label).collect::<Corpus>();

    let later = planted(&part(3000, 4000), cut_short, 0);
    let report = study(&Sources::new(part(0, 2000), vec![later]).with_reference(part(2000, 3000)), 0);
    assert!(report.models[0].splits[0].metrics.auroc.unwrap().value > 0.85);
    let shares = [["scanned", "chart"], HARMLESS].map(|words| share_of_drop(&report, words));
    assert!(shares[0] > 0.5 && shares[1].abs() < 0.25, "{shares:?} {}", report.page().terminal());
}
