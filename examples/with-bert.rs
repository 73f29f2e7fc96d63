//! Compares two sets of notes with a BERT model, which is downloaded the first time. It needs the feature `torch`.

use noteshift::synth::{Condition, Ward};
use noteshift::{Bert, DEFAULT_MODEL, Pipeline, Result};

fn main() -> Result<()> {
    // Your own come from `noteshift::io::read("2019.parquet")?`.
    let (a, b) = (Ward::new().notes(40, 0), Ward::new().with_share(Condition::Sepsis, 0.8)?.notes(40, 1));

    let shift = Pipeline::builder().encoder(Bert::pretrained(DEFAULT_MODEL)?).build()?.explain(&a, &b)?;
    println!("{shift}");
    Ok(())
}
