//! Seeded properties of random tables, and byte-mutation fuzzing of the parsers.

use std::collections::BTreeSet;

use noteshift_gem::IcdVersion::{Icd9, Icd10};
use noteshift_gem::{Code, CodeKind, CodeMapper, Gem, GemMapper, Grouping, Policy, TableId};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::{TABLE, nine, ten};

const GROUPINGS: [Grouping; 3] = [Grouping::Full, Grouping::FourDigits, Grouping::ThreeDigits];
const TARGETS: [&str; 6] = ["10000", "10001", "1001", "200", "V5861", "V5862"];

fn mutated(text: &str, rng: &mut ChaCha8Rng) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.random_range(1..4) {
        let at = rng.random_range(..=bytes.len());
        let byte = if rng.random() { rng.random() } else { *b"0019EVx.,;\"\t\r\n ".choose(rng).unwrap() };
        let end = bytes.len().min(at + rng.random_range(..3_usize));
        bytes.splice(at..end, rng.random_bool(0.7).then_some(byte));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// What holds of every code of every table.
fn check(gem: &Gem) {
    let mapper = |policy| GemMapper::new([gem.clone()], Icd9, policy).unwrap();
    let (all, frequent) =
        (mapper(Policy::KeepAll), mapper(Policy::MostFrequent(TARGETS.map(nine).into_iter().collect())));
    for (code, entry) in gem.entries() {
        assert!(
            GROUPINGS.map(|grouping| entry.options(grouping).len()).is_sorted_by(|finer, coarser| finer >= coarser)
        );
        for grouping in GROUPINGS {
            let options = entry.options(grouping);
            let targets = |mapper: &GemMapper| mapper.clone().with_grouping(grouping).map(&[code]).unwrap().targets();
            let union: BTreeSet<Code> = options.iter().flatten().copied().collect();
            assert_eq!(targets(&all), Some(union.into_iter().collect()));
            assert!(options.is_empty() || options.contains(&targets(&frequent).unwrap()));
            assert!(options.len() < 2 || entry.mapping_type(grouping).is_ambiguous());
        }
    }
}

#[test]
fn options_are_exactly_the_sets_that_the_rows_allow() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..300 {
        // Scenario 0 stands for the single targets.
        let mut row = |_| (*TARGETS.choose(&mut rng).unwrap(), rng.random_range(0..3), rng.random_range(1..4));
        let mut rows: Vec<(&str, u8, u8)> = (0..7).map(&mut row).collect();
        rows.truncate(rng.random_range(1..=7));
        rows.shuffle(&mut rng);
        let line = |&(target, scenario, list): &(&str, u8, u8)| match scenario {
            0 => format!("A00 {target} 10000\n"),
            _ => format!("A00 {target} 101{scenario}{list}\n"),
        };
        let gem = Gem::parse(&rows.iter().map(line).collect::<String>(), TableId::DiagnosesTo9).unwrap();

        // By brute force: a subset of the rows is an option if it is one single, or covers one scenario's lists once.
        let mut expected = BTreeSet::new();
        for subset in 1..1_u32 << rows.len() {
            let taken: Vec<_> = (0..rows.len()).filter(|row| subset >> row & 1 == 1).map(|row| rows[row]).collect();
            let scenario = taken[0].1;
            let lists = |rows: &[(&str, u8, u8)]| -> BTreeSet<u8> {
                rows.iter().filter(|row| row.1 == scenario).map(|row| row.2).collect()
            };
            let covers = lists(&taken) == lists(&rows) && lists(&taken).len() == taken.len();
            if if scenario == 0 { taken.len() == 1 } else { covers } {
                expected.insert(Vec::from_iter(taken.iter().map(|row| nine(row.0)).collect::<BTreeSet<_>>()));
            }
        }
        assert_eq!(gem.entry(ten("A00")).unwrap().options(Grouping::Full), Vec::from_iter(expected), "{rows:?}");
        check(&gem);
    }
}

#[test]
fn a_mutated_table_is_refused_or_sound() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let nber = "\"icd10cm\",\"icd9cm\",\"flags\"\n\"A000\",\"0010\",\"00000\"\n\"R6521\",\"78552\",\"10111\"\n";
    let read = (0..4000)
        .filter_map(|round| Gem::parse(&mutated([TABLE, nber][round % 2], &mut rng), TableId::DiagnosesTo9).ok())
        .inspect(check)
        .count();
    assert!((100..3000).contains(&read), "{read} mutants were read, so one of the two paths was hardly tried");
}

#[test]
fn a_mutated_code_is_refused_or_survives_a_round_trip() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let (gem, mut read) = (crate::table(), 0);
    for _ in 0..20_000 {
        let text = mutated(["V76.2", "E849.0", "X03.0XXA", "03.31", "02HV33Z"].choose(&mut rng).unwrap(), &mut rng);
        let version = *[Icd9, Icd10].choose(&mut rng).unwrap();
        let kind = *[CodeKind::Diagnosis, CodeKind::Procedure].choose(&mut rng).unwrap();
        let Ok(code) = Code::new(version, kind, &text) else { continue };
        read += 1;
        assert_eq!(code.as_str(), text.trim().replace('.', "").to_uppercase());
        assert_eq!(Code::new(version, kind, &code.dotted()), Ok(code));
        let three = code.grouped(Grouping::ThreeDigits);
        assert_eq!(code.grouped(Grouping::FourDigits).grouped(Grouping::ThreeDigits), three);
        assert!(three <= code && code.as_str().starts_with(three.as_str()));
        assert!(gem.stand_in(code).is_none_or(|stand_in| stand_in.codes().len() > 0));
    }
    assert!(read > 1000);
}
