//! The FY2018 files, against counts made outside this code.

use std::path::PathBuf;

use noteshift_gem::{Code, Gem, Grouping, IcdVersion, MappingType, TableId};

use crate::{nine, spell_options, ten};

fn folder() -> PathBuf {
    PathBuf::from(std::env::var_os("NOTESHIFT_DATA").expect("NOTESHIFT_DATA is set")).join("cms-gem-2018")
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn the_four_tables_have_the_known_type_counts() {
    let expected = [
        [731, 3516, 59_595, 3851, 3621, 141, 49, 200],
        [31, 47, 67_953, 4698, 5223, 334, 0, 419],
        [422, 3521, 7244, 305, 2712, 297, 61, 5],
        [210, 45, 349, 19, 3063, 63, 52, 81],
    ];
    let gems = Gem::read_folder(folder()).unwrap();
    assert_eq!(gems.iter().map(Gem::table_id).collect::<Vec<_>>(), TableId::ALL);
    for (gem, expected) in gems.iter().zip(expected) {
        let counts = gem.type_counts(Grouping::Full);
        assert_eq!(MappingType::ALL.map(|mapping_type| counts[&mapping_type]), expected, "{}", gem.table_id());
    }
    assert_eq!(gems.iter().map(|gem| gem.entries().len()).collect::<Vec<_>>(), [71_704, 78_705, 14_567, 3882]);

    let depression = gems[0].entry(ten("F32.9")).unwrap();
    assert_eq!(spell_options(&depression.options(Grouping::ThreeDigits)), "296 | 311");
    let hips = gems[2].entry(nine("754.35")).unwrap();
    assert_eq!(spell_options(&hips.options(Grouping::Full)), "Q6501+Q6532 | Q6502+Q6531");
    let unflagged = gems[1].entry(Code::procedure(IcdVersion::Icd10, "02H40NZ").unwrap()).unwrap();
    assert_eq!(unflagged.mapping_type(Grouping::Full), MappingType::NoMap);
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn grouping_leaves_680_of_4011_diagnoses_ambiguous() {
    let gem = Gem::read(folder().join("2018_I10gem.txt")).unwrap();
    for (grouping, expected) in [(Grouping::Full, 4011), (Grouping::ThreeDigits, 680)] {
        assert_eq!(gem.entries().filter(|(_, entry)| entry.options(grouping).len() > 1).count(), expected);
        assert_eq!(gem.entries().filter(|(_, entry)| entry.mapping_type(grouping).is_ambiguous()).count(), expected);
    }
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn icd9_has_1778_diagnosis_groups_and_890_procedure_groups() {
    for (file, expected) in [("2018_I9gem.txt", 1778), ("gem_i9pcs.txt", 890)] {
        let gem = Gem::read(folder().join(file)).unwrap();
        let mut groups: Vec<_> = gem.entries().map(|(code, _)| code.grouped(Grouping::ThreeDigits)).collect();
        groups.dedup();
        assert_eq!(groups.len(), expected);
    }
}

/// NBER's older edition lists codes that FY2018 has retired, so it knows what their stand-ins ought to give.
#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn most_stand_ins_recover_what_another_edition_says() {
    let old = Gem::read(folder().join("nber/icd10cmtoicd9gem.csv")).unwrap();
    let new = Gem::read(folder().join("2018_I10gem.txt")).unwrap();
    assert_eq!((old.entries().len(), old.type_counts(Grouping::Full)[&MappingType::NoMap]), (69_832, 669));

    // Retired codes, then newer ones: how many there are, have a stand-in, and get a right option at 3 digits.
    for (table, truth, documented) in [(&new, &old, (458, 458, 371)), (&old, &new, (2330, 2252, 1699))] {
        let (mut unlisted, mut found, mut agree) = (0, 0, 0);
        for (code, entry) in truth.entries().filter(|&(code, _)| table.entry(code).is_none()) {
            unlisted += 1;
            let Some(stand_in) = table.stand_in(code) else { continue };
            let (guess, right) = (stand_in.options(Grouping::ThreeDigits), entry.options(Grouping::ThreeDigits));
            found += 1;
            agree += usize::from(guess == right || guess.iter().any(|option| right.contains(option)));
        }
        assert_eq!((unlisted, found, agree), documented);
    }
}
