//! The passage check.

use noteshift_core::MatchedPair;
use noteshift_matching::PassageCheck;

/// A note of its own words after a stock sentence, with a mark after every 15 words.
fn note(patient: u64, mark: &str, space: &str) -> String {
    let word = |index: usize| if index % 16 == 15 { mark.to_owned() } else { format!("p{patient}w{index}") };
    "Please take all of your medications as they were prescribed. ".to_owned()
        + &(0..200).map(word).collect::<Vec<_>>().join(space)
}

#[test]
fn true_pairs_are_confirmed_across_redactions_and_line_wraps_and_a_false_one_is_not() {
    let iii = [1, 2, 3, 4].map(|patient| note(patient, "[**Known lastname 7**]", " "));
    let iv = [note(1, "___", " \n"), note(2, "___", " "), note(9, "___", " "), "Too short.".to_owned()];
    let pairs: Vec<_> = (0..4).map(|index| (MatchedPair::new(index as u64, 0), &*iii[index], &*iv[index])).collect();
    let report = PassageCheck::new(0).run(&pairs);
    assert_eq!((report.checked, report.too_short, &report.unconfirmed[..]), (3, 1, &[pairs[2].0][..]));
    assert!((0.66..0.72).contains(&report.found.unwrap()) && report.found_in_another.unwrap() < 0.1, "{report:?}");
    assert_eq!(PassageCheck::new(0).run(&pairs), report);
    assert_eq!(PassageCheck::new(0).run(&[]).found, None);
}
