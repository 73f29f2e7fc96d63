//! Builds a workflow from the pipeline's steps: encodes once, then tests the notes of each condition by themselves.

use noteshift::{Pipeline, Result, Sides};

const CONDITIONS: [&str; 2] = ["sepsis", "stroke"];

fn main() -> Result<()> {
    let (a, b) = noteshift::synth::demo(0);
    // The tests share the significance level.
    let pipeline = Pipeline::builder().alpha(Pipeline::ALPHA / CONDITIONS.len() as f64).build()?;
    let sides = Sides::new(&a, &b);
    let pool = pipeline.prepare(&sides)?;

    for condition in CONDITIONS {
        let part = pool.filter(|row| pool.notes()[row].attribute("condition") == Some(condition))?;
        let (verdict, detection) = pipeline.test(&part)?;
        println!("{condition}: {verdict:?}, p = {:.3}", detection.p_value);
        for finding in pipeline.find(&part, verdict)?.list().iter().filter(|finding| finding.confirmed) {
            println!("  more in {}: {}", finding.more_in, finding.label);
        }
    }
    Ok(())
}
