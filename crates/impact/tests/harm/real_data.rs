//! Estimates on VAERS reports.

use std::path::PathBuf;

use noteshift::eval::outcome::LabelColumn;
use noteshift::impact::Metric;

use crate::{assert_near, halved, quick, scored, train, truth, unlabelled};

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn damage_to_real_notes_is_estimated_and_blamed() {
    let path = PathBuf::from(std::env::var_os("NOTESHIFT_DATA").unwrap()).join("vaers/bench.csv.gz");
    let corpus = noteshift::io::Reader::new().with_attribute("hospitalized").read(path).unwrap();
    let (notes, _) = LabelColumn::new("hospitalized").read(&[&corpus]).unwrap().remove(0);
    let [training, reference, later] = [0, 1500, 3000].map(|start| notes.select(&Vec::from_iter(start..start + 1500)));
    let model = train(&training);
    let cut = halved(&later, |text| text.chars().take(100).collect());
    let footed = halved(&later, |text| format!("{text} Tick if any: admitted, discharged, hospitalized, hospital."));
    for (current, cause) in [(cut, "cut off at 100"), (footed, "Tick if any: admitted")] {
        let report = quick().assess(&scored(&*model, &reference), &unlabelled(&scored(&*model, &current))).unwrap();
        let mut truth = truth(&*model, &current).to_vec();
        truth.retain(|(metric, _)| [Metric::Auroc, Metric::F1].contains(metric));
        assert_near(&report, &truth, 0.04);
        assert!(report.causes[0].label.contains(cause), "{}", report.headline);
    }
}
