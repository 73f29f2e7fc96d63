use noteshift_gem::{Code, CodeStanding, Gem, Grouping, IcdVersion, MappingType, TableId};

use crate::{nine, spell, spell_options, table, ten};

#[test]
fn each_type_has_its_name_and_options() {
    let gem = table();
    for (code, name, options) in [
        ("R402142", "no_map", ""),
        ("A000", "identical", "0010"),
        ("E1122", "approximate", "25040"),
        ("R6521", "combination", "78552+99592"),
        ("F329", "approximate_alternatives", "29620 | 311"),
        ("X00", "combination_alternatives", "0020+0030 | 0021+0030"),
        ("X01", "multiple_scenarios", "0020+0030 | 0040+0050"),
        ("X02", "mixed", "0020+0030 | 0060"),
    ] {
        let entry = gem.entry(ten(code)).unwrap();
        assert_eq!(entry.mapping_type(Grouping::Full).to_string(), name);
        assert_eq!(spell_options(&entry.options(Grouping::Full)), options);
    }
}

#[test]
fn grouping_merges_options() {
    let gem = table();
    let merged = gem.entry(ten("X00")).unwrap();
    assert_eq!(spell_options(&merged.options(Grouping::ThreeDigits)), "002+003");
    assert_eq!(merged.mapping_type(Grouping::ThreeDigits), MappingType::Combination);
    let depression = gem.entry(ten("F329")).unwrap();
    assert_eq!(spell_options(&depression.options(Grouping::ThreeDigits)), "296 | 311");
    assert!(depression.mapping_type(Grouping::ThreeDigits).is_ambiguous());
}

#[test]
fn a_placeholder_without_its_flag_is_no_map() {
    let gem = Gem::parse("02H40NZ NoI9  10000\r\n", TableId::ProceduresTo9).unwrap();
    let entry = gem.entry(Code::procedure(IcdVersion::Icd10, "02H40NZ").unwrap()).unwrap();
    assert_eq!(entry.mapping_type(Grouping::Full), MappingType::NoMap);
}

#[test]
fn the_nearest_listed_codes_stand_in() {
    let gem = table();
    for (code, standing, via, codes) in [
        ("I42", CodeStanding::Category, "I42", "I420+I421"),
        ("I4201", CodeStanding::Unlisted, "I420", "I420"),
        ("F32A", CodeStanding::Unlisted, "F32", "F329"),
        ("X030XXA", CodeStanding::Unlisted, "X030", "X0300XA+X0301XA"),
    ] {
        let stand_in = gem.stand_in(ten(code)).unwrap();
        assert_eq!((stand_in.standing(), stand_in.via()), (standing, ten(via)));
        assert_eq!(spell(&stand_in.codes().collect::<Vec<_>>()), codes);
    }
    for code in [ten("U071"), ten("I4"), ten("F329"), nine("I42")] {
        assert!(gem.stand_in(code).is_none(), "{code:?}");
    }
}
