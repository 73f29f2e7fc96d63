use noteshift_core::{Claim, Side};
use noteshift_find::check_claims;

use crate::{pool, ward};

#[test]
fn only_a_claim_that_is_true_and_points_the_right_way_holds() {
    let a = ward(80, 1, |row, text| format!("{text} {}.", if row % 2 == 0 { "Hives" } else { "No hives" }));
    let b = ward(80, 2, |_, text| format!("{text} No hives."));
    let claim = |side, phrase: &str| Claim::new("", side, [phrase]);
    let claims = vec![claim(Side::A, "hive"), claim(Side::B, "hives"), claim(Side::A, "zebra"), claim(Side::A, "")];
    let checked = check_claims(&pool(&a, &b), claims, 0.05, 0).unwrap();
    assert_eq!(checked.iter().map(|claim| claim.held).collect::<Vec<_>>(), [true, false, false, false]);
    assert_eq!((checked[0].value_a, checked[0].value_b, checked[0].notes), (0.5, 0.0, 160));
}
