//! What was done to the current notes on their way to the model.

mod cuts;
mod passages;
mod short_forms;

use noteshift_core::{Figures, Quote};

use self::cuts::Cut;
use crate::Periods;

/// Passages and short forms are sought in at most this much text a side, and then mended in all of it.
const MOST_BYTES: usize = 8 << 20;
/// Damage touches at least this many current notes, and this share of them.
const FEWEST_NOTES: usize = 10;
const LEAST_SHARE: f64 = 0.02;

/// One change to some current notes.
#[derive(Clone, Debug)]
pub(in crate::harm) struct Damage {
    /// Its name, and its share of each period.
    pub(in crate::harm) figures: Figures,
    pub(in crate::harm) rows: Vec<usize>,
    pub(in crate::harm) remedy: Remedy,
}

#[derive(Clone, Debug)]
pub(in crate::harm) enum Remedy {
    /// The text of each row without it, and without the damage that comes before it.
    Mend(Vec<Quote>),
    /// Text was lost, and the reference can be made to lose it too.
    Replay(Cut),
}

/// The damage that can be mended, in the order of its mending, and then the rest.
pub(super) fn find(periods: &Periods<'_>) -> Vec<Damage> {
    let (reference, current) = (periods.reference.corpus(), periods.current.corpus());
    let (before, mut texts) = (reference.texts(), current.texts().into_iter().map(Quote::from).collect::<Vec<_>>());
    let mut losses = cuts::find(&before, &current.texts());
    // A canned note is not a passage that was added to nothing.
    let canned = losses.iter().filter(|loss| matches!(loss.remedy, Remedy::Replay(Cut::All)));
    canned.flat_map(|loss| &loss.rows).for_each(|&row| texts[row] = Quote::default());

    let (units, mut bare) = (periods.current.units(), texts.clone());
    let mut damages = passages::find(&before, &mut bare, &units);
    if !damages.is_empty() {
        // A footer may have hidden that the notes above it are cut, or blank.
        let mut is_lost = vec![false; texts.len()];
        losses.iter().flat_map(|loss| &loss.rows).for_each(|&row| is_lost[row] = true);
        for mut loss in cuts::find(&before, &views(&bare)) {
            loss.rows.retain(|&row| !is_lost[row]);
            let is_same = |known: &&mut Damage| known.figures.label == loss.figures.label;
            let share = loss.rows.len() as f64 / texts.len() as f64;
            match losses.iter_mut().find(is_same) {
                Some(known) => {
                    known.rows.append(&mut loss.rows);
                    known.figures.value_b += share;
                }
                None if is_common(loss.rows.len(), texts.len()) => {
                    loss.figures.value_b = share;
                    losses.push(loss);
                }
                None => {}
            }
        }
    }
    // A footer's words are not short forms, and an old passage with new short forms is not a new one.
    if let Some(short_forms) = short_forms::find(&before, &views(&bare)) {
        let first = short_forms.mend(&mut texts);
        damages = [first].into_iter().chain(passages::find(&before, &mut texts, &units)).collect();
    }
    damages.extend(losses);
    damages
}

fn views(texts: &[Quote]) -> Vec<&str> {
    texts.iter().map(Quote::as_str).collect()
}

fn is_common(notes: usize, of: usize) -> bool {
    notes >= FEWEST_NOTES && notes as f64 >= LEAST_SHARE * of as f64
}

/// The rows that are searched. They are spread by the golden ratio, so that no pattern in the file's order is missed.
fn searched(texts: &[&str]) -> Vec<usize> {
    let share = MOST_BYTES as f64 / texts.iter().map(|text| text.len()).sum::<usize>() as f64;
    (0..texts.len()).filter(|&row| (row as f64 * 0.618_033_988_749_895).fract() < share).collect()
}
