//! From a file's notes to its periods.

use noteshift_core::{Corpus, Error, Note, Result};
use noteshift_pipeline::trend::{Calendar, DateOrder, Timeline};

use crate::{Settings, period};

/// The rows of one period.
pub(crate) struct Batch<'a> {
    pub(crate) name: String,
    pub(crate) number: i32,
    pub(crate) notes: Vec<&'a Note>,
}

/// The periods of a file, earliest first. There is at least one. `settings` learns the order of day and month.
pub(crate) fn split<'a>(
    corpus: &'a Corpus,
    settings: &mut Settings,
    warnings: &mut Vec<String>,
) -> Result<Vec<Batch<'a>>> {
    let timeline = Timeline::new(&settings.date).with_step(settings.step);
    let timeline = settings.date_order().into_iter().fold(timeline, Timeline::with_date_order);
    // A calendar needs notes with text, and a period of blank ones must still be checked.
    let dated = |note: &Note| {
        Note::new("", "text").with_attribute(&settings.date, note.attribute(&settings.date).unwrap_or_default())
    };
    let calendar = Calendar::of(&corpus.notes().iter().map(dated).collect(), &timeline).map_err(Error::stage)?;
    settings.day_first = settings.day_first.or(calendar.order.map(|order| order == DateOrder::DayFirst));
    warnings.extend(corpus.warnings().iter().cloned().chain(calendar.warnings));
    if calendar.undated > 0 {
        warnings.push(format!("{} of {} rows have no usable date, and were left out", calendar.undated, corpus.len()));
    }

    let batch = |name: String| {
        let number = period::number(&name, settings.step).expect("a calendar names its periods as dates");
        Batch { name, number, notes: Vec::new() }
    };
    let mut batches: Vec<Batch<'a>> = calendar.names.into_iter().map(batch).collect();
    calendar.rows.into_iter().for_each(|(row, place)| batches[place].notes.push(&corpus.notes()[row]));
    Ok(without_ragged_ends(batches, warnings))
}

/// An export often starts or stops within a period, or holds a few notes that were filed late. Taken for whole periods,
/// those would look like a fall in volume, and would replace what is known of them.
fn without_ragged_ends<'a>(batches: Vec<Batch<'a>>, warnings: &mut Vec<String>) -> Vec<Batch<'a>> {
    let sizes: Vec<usize> = batches.iter().map(|batch| batch.notes.len()).collect();
    let mut sorted = sizes.clone();
    sorted.sort_unstable();
    // The size of the period that the middle row is in.
    let mut rest = sizes.iter().sum::<usize>().div_ceil(2);
    let holds_middle = |&size: &usize| {
        rest = rest.saturating_sub(size);
        rest == 0
    };
    let usual = sorted.into_iter().find(holds_middle).unwrap_or(0);
    let ragged = |inwards: Vec<usize>| {
        let strays = inwards.iter().take_while(|&&size| 10 * size < usual).count();
        strays + usize::from(matches!(inwards[strays..], [own, next, ..] if 2 * own < next.min(usual)))
    };
    let kept = ragged(sizes.clone())..sizes.len() - ragged(sizes.iter().rev().copied().collect());
    let (whole, parts): (Vec<_>, Vec<_>) = batches.into_iter().enumerate().partition(|(place, _)| kept.contains(place));
    if !parts.is_empty() {
        let rows: usize = parts.iter().map(|(_, batch)| batch.notes.len()).sum();
        let names: Vec<&str> = parts.iter().map(|(_, batch)| batch.name.as_str()).collect();
        warnings.push(format!(
            "the file seems to hold only part of {}, so {rows} rows were left out. To have a period checked however few \
             its rows, give it a file of its own",
            crate::show::listed(&names)
        ));
    }
    whole.into_iter().map(|(_, batch)| batch).collect()
}
