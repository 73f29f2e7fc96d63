//! The hospital against the real files that it imitates.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use noteshift_gem::{Gem, Grouping};
use noteshift_synth::Hospital;

use crate::HOSPITAL;

fn data() -> PathBuf {
    std::env::var_os("NOTESHIFT_DATA").expect("NOTESHIFT_DATA is set").into()
}

fn header(path: &Path) -> String {
    let file = File::open(path).unwrap();
    let is_gzip = path.extension().is_some_and(|extension| extension == "gz");
    let reader: Box<dyn Read> = if is_gzip { Box::new(flate2::read::GzDecoder::new(file)) } else { Box::new(file) };
    BufReader::new(reader).lines().next().unwrap().unwrap().to_lowercase()
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn the_columns_are_those_of_the_demos() {
    let mut compared = 0;
    for (demo, ours) in [
        ("mimic-iii-demo-1.4", Hospital::III),
        ("mimic-iv-demo-2.2/hosp", "mimic-iv/hosp"),
        ("mimic-iv-demo-2.2/icu", "mimic-iv/icu"),
    ] {
        for file in data().join(demo).read_dir().unwrap().map(Result::unwrap) {
            let ours = HOSPITAL.folder.join(ours).join(file.file_name().to_str().unwrap().trim_end_matches(".gz"));
            if ours.exists() {
                assert_eq!(header(&ours), header(&file.path()));
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 17);
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn the_synthetic_gem_says_nothing_that_the_real_one_does_not() {
    let ours = Gem::read_folder(HOSPITAL.folder.join(Hospital::GEMS)).unwrap();
    let mut differences = Vec::new();
    for (ours, real) in ours.iter().zip(Gem::read_folder(data().join("cms-gem-2018")).unwrap()).take(2) {
        for (code, entry) in ours.entries() {
            let options = real.entry(code).map(|entry| entry.options(Grouping::Full)).unwrap_or_default();
            if !entry.options(Grouping::Full).iter().all(|option| options.contains(option)) {
                differences.push((code, options));
            }
        }
    }
    assert_eq!(differences, []);
}
