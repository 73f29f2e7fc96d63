//! Compares two files of notes with the default model. `scripts/check-consumers` builds this outside the workspace.

use noteshift::{Bert, DEFAULT_MODEL, Pipeline};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [a, b] = [1, 2].map(|place| std::env::args().nth(place).ok_or("name two files of notes"));
    let (a, b) = (noteshift::io::read(a?)?, noteshift::io::read(b?)?);
    let shift = Pipeline::builder().encoder(Bert::pretrained(DEFAULT_MODEL)?).build()?.explain(&a, &b)?;
    println!("{shift}");
    Ok(())
}
