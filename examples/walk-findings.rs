//! Reads a result as data: each confirmed finding, its evidence, and whether a new note has it.

use noteshift::{Pipeline, Result, Texts};

fn main() -> Result<()> {
    let (a, b) = noteshift::synth::demo(0);
    let shift = Pipeline::builder().build()?.explain(&a, &b)?;
    println!("{:?}, p = {}, size {:.2}", shift.verdict, shift.p_value, shift.size.value);

    let new_note = Texts::new(vec!["Admitted with sepsis, and started on vancomycin."]);
    for (finding, property) in shift.findings.iter().zip(shift.properties()).filter(|(finding, _)| finding.confirmed) {
        println!("\n{} ({}): {:.2} in A, {:.2} in B", finding.label, finding.about, finding.value_a, finding.value_b);
        for evidence in finding.evidence.iter().take(2) {
            println!("  note {} of {} says \"{}\"", evidence.id, evidence.side, evidence.text);
        }
        println!("  in the new note: {:?}", property.read(&new_note, 0).value);
    }
    Ok(())
}
