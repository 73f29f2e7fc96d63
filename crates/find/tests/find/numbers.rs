//! Numbers as clinicians write them.

use noteshift_core::FindingKind;

use crate::{search, ward};

/// Writes a row's measurement, given a step from 0 to 4 that is 2 on average.
type Writer = fn(f64) -> String;

/// The means of the confirmed findings about numbers.
fn number_findings(a: Writer, b: Writer) -> Vec<[f64; 2]> {
    let side = |seed, write: Writer| ward(100, seed, |row, text| format!("{text} {}.", write((row % 5) as f64)));
    let findings = search(&side(1, a), &side(1, b));
    let numbers = findings.list().iter().filter(|finding| finding.confirmed && finding.kind == FindingKind::Number);
    numbers.map(|finding| [finding.value_a, finding.value_b]).collect()
}

fn comma(text: String) -> String {
    text.replace('.', ",")
}

#[test]
fn a_change_in_a_number_is_one_finding_with_the_right_means() {
    let changes: [(Writer, Writer, [f64; 2]); 10] = [
        (|x| format!("Base excess {}", 3.0 + x), |x| format!("Base excess -{}", 3.0 + x), [5.0, -5.0]),
        (
            |x| format!("Load {} copies/mL", 123_456.0 + x),
            |x| format!("Load {} copies/mL", 765_432.0 + x),
            [123_458.0, 765_434.0],
        ),
        (|x| format!("Pain {x}/10"), |x| format!("Pain {}/10", x + 6.0), [2.0, 8.0]),
        (|x| format!("GCS {}/15", x + 3.0), |x| format!("GCS {}/15", x + 11.0), [5.0, 13.0]),
        (|x| format!("BP {}/{}", 138.0 + x, 68.0 + x), |x| format!("BP {}/{}", 138.0 + x, 98.0 + x), [70.0, 100.0]),
        (|x| format!("BP {}/{}", 118.0 + x, 68.0 + x), |x| format!("BP {}/{}", 168.0 + x, 68.0 + x), [120.0, 170.0]),
        (
            |x| comma(format!("Kreatinin {:.1} mg/dl", 0.5 + x / 10.0)),
            |x| comma(format!("Kreatinin {:.1} mg/dl", 3.3 + x / 10.0)),
            [0.7, 3.5],
        ),
        (|x| format!("Kalium {:.1}", 4.0 + x / 10.0), |x| comma(format!("Kalium {:.1}", 4.5 + x / 10.0)), [4.2, 4.7]),
        (
            |x| format!("Heparin {},500 units", 10.0 + x),
            |x| format!("Heparin {},500 units", 18.0 + x),
            [12.5e3, 20.5e3],
        ),
        (|x| format!("Lactate {} mmol/l", 1.0 + x), |x| format!("Lactate: {} mmol/L", 6.0 + x), [3.0, 8.0]),
    ];
    for (a, b, means) in changes {
        let found = number_findings(a, b);
        let is_right = |found: &[f64; 2]| found.iter().zip(means).all(|(x, mean)| (x / mean - 1.0).abs() < 0.01);
        assert!(matches!(&found[..], [only] if is_right(only)), "{}: {found:?}", b(2.0));
    }
}

#[test]
fn the_same_quantity_written_another_way_is_no_change_in_a_number() {
    let ways: [(Writer, Writer); 5] = [
        (|x| format!("Heparin {}500 units", 10.0 + x), |x| format!("Heparin {},500 units", 10.0 + x)),
        (|x| format!("Kalium {:.1}", 4.1 + x / 10.0), |x| comma(format!("Kalium {:.1}", 4.1 + x / 10.0))),
        (|x| format!("Weight {} kg", 60.0 + 10.0 * x), |x| format!("Weight {:.0} lbs", (60.0 + 10.0 * x) * 2.2046)),
        (|x| format!("Temp {} C", 36.0 + x), |x| format!("Temp {:.1} F", (36.0 + x) * 1.8 + 32.0)),
        (|x| format!("Meropenem {} g", 1.0 + x), |x| format!("Meropenem {}000 mg", 1.0 + x)),
    ];
    for (a, b) in ways {
        assert_eq!(number_findings(a, b), [[0.0; 2]; 0], "{}", b(2.0));
    }
}

#[test]
fn dates_lot_numbers_and_ids_are_neither_terms_nor_quantities() {
    let side = |seed, year: usize, month: &'static str, letter: char| {
        ward(150, seed, move |row, text| {
            let (day, serial) = (1 + row % 28, 1000 * (year - 2000) + row);
            format!(
                "{text} Given {day:02}-{month}-{year}, lot # {serial:04}{letter}, seen {}/{day}/{year}. MRN {serial}77{row:03}. Visit {serial}1. Batch is {letter}{letter}12.",
                year % 12
            )
        })
    };
    let findings = search(&side(1, 2002, "OCT", 'L'), &side(1, 2009, "MAR", 'M'));
    let named: Vec<_> =
        findings.list().iter().filter(|f| f.confirmed && !f.kind.is_structural()).map(|f| f.label.as_str()).collect();
    assert_eq!(named, [""; 0]);
}
