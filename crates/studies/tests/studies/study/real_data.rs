//! The open demos.

use std::path::PathBuf;

use noteshift::mimic::Split;
use noteshift::study::Databases;
use noteshift::{Matches, Silent};

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn the_demos_share_no_admission() {
    let data = PathBuf::from(std::env::var_os("NOTESHIFT_DATA").expect("NOTESHIFT_DATA is set"));
    let demos = Databases::new(data.join("mimic-iii-demo-1.4"), data.join("mimic-iv-demo-2.2"));
    let dataset = demos.without_notes().split(&Silent).unwrap();
    assert_eq!(dataset.linkage().matches(), &Matches::default());
    assert_eq!(super::parsed(&dataset.linkage().json())["synthetic"], false);
    let sizes = [Split::IvHosp, Split::IvIcuNotIii, Split::IvIiiTest].map(|split| dataset.splits().ids(split).len());
    assert_eq!(sizes, [147, 128, 0]);
}
