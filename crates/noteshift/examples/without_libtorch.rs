//! Compares two files of notes with no model. `scripts/check-consumers` builds this outside the workspace.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [a, b] = [1, 2].map(|place| std::env::args().nth(place).ok_or("name two files of notes"));
    let (a, b) = (noteshift::io::read(a?)?, noteshift::io::read(b?)?);
    println!("{}", noteshift::Pipeline::builder().build()?.explain(&a, &b)?);
    Ok(())
}
