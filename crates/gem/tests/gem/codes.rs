use noteshift_gem::IcdVersion::{Icd9, Icd10};
use noteshift_gem::{Code, CodeError, Grouping};

use crate::{nine, ten};

#[test]
fn spellings_of_one_code_are_equal() {
    for spelling in ["V76.2", "V762", " v76.2 ", "V762   ", "\u{a0}V76.2\r"] {
        assert_eq!(nine(spelling), nine("V762"));
    }
    assert_eq!(nine("311."), nine("311"));
}

#[test]
fn zeros_version_and_kind_all_tell_codes_apart() {
    assert_ne!(nine("01882"), nine("1882"));
    assert_ne!(nine("E8490"), ten("E8490"));
    assert_ne!(nine("0331"), Code::procedure(Icd9, "0331").unwrap());
    assert_eq!((ten("E119").dotted(), nine("E8490").dotted()), ("E11.9".into(), "E849.0".into()));
}

#[test]
fn what_is_no_code_is_refused() {
    let refusal = |text| Code::diagnosis(Icd9, text).unwrap_err();
    assert_eq!(refusal(" . "), CodeError::Empty);
    assert_eq!(refusal("12345678"), CodeError::TooLong);
    assert_eq!(refusal("42 7"), CodeError::Character);
    assert_eq!(refusal("427.3.1"), CodeError::Character);
    assert_eq!(refusal("４２７"), CodeError::Character);
    assert_eq!(refusal("18.82"), CodeError::MisplacedDot);
    assert_eq!(refusal("4280.0"), CodeError::MisplacedDot);
    assert_eq!(Code::procedure(Icd9, "3.31"), Err(CodeError::MisplacedDot));
}

#[test]
fn groups_follow_van_aken() {
    let procedure = |text| Code::procedure(Icd9, text).unwrap();
    for (code, three, four) in [
        (nine("42731"), "427", "4273"),
        (nine("V5861"), "V586", "V5861"),
        (nine("E8497"), "E849", "E8497"),
        (nine("311"), "311", "311"),
        (procedure("3893"), "389", "3893"),
        (procedure("0331"), "033", "0331"),
        (ten("E1122"), "E11", "E112"),
        (Code::procedure(Icd10, "02HV33Z").unwrap(), "02H", "02HV"),
    ] {
        assert_eq!(code.grouped(Grouping::ThreeDigits).as_str(), three);
        assert_eq!(code.grouped(Grouping::FourDigits).as_str(), four);
        assert_eq!(code.grouped(Grouping::Full), code);
    }
}

#[test]
fn parents_stop_at_the_category() {
    let line = |code| std::iter::successors(Some(code), |code: &Code| code.parent()).last().unwrap();
    assert_eq!(line(ten("S0300XA")), ten("S03"));
    assert_eq!(line(nine("E8497")), nine("E849"));
    assert_eq!(line(Code::procedure(Icd9, "3893").unwrap()).as_str(), "38");
}
