//! The size of a shift, in words.

use noteshift_core::{Size, Verdict};

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// `29% (24% to 34%)`, or only the range if the estimate is masked.
pub(crate) fn size(size: Size) -> Option<String> {
    let range = format!("{} to {}", percent(size.low), percent(size.high));
    match size.value {
        _ if size == Size::UNKNOWN => None,
        value if value.is_nan() => Some(range),
        ..0.01 => Some(format!("under 1% ({range})")),
        value => Some(format!("{} ({range})", percent(value))),
    }
}

/// What follows the verdict in a headline.
pub(crate) fn size_in_headline(verdict: Verdict, size: Size) -> Option<String> {
    match verdict {
        Verdict::Shifted => Some(format!("size {}", self::size(size)?)),
        Verdict::NoShiftFound if size.high < 1.0 => {
            Some(format!("a size of up to {} could have been missed", percent(size.high.max(0.01))))
        }
        _ => None,
    }
}

/// What the size in a headline means. `sides` names what was compared.
pub(crate) fn about_size(verdict: Verdict, size: Size, sides: &str) -> Option<String> {
    size_in_headline(verdict, size)?;
    let caution = match verdict {
        Verdict::Shifted => {
            ", with a 95% interval. It counts only differences that noteshift can see, so take it as a lower bound."
        }
        _ => ". A plain change that is larger, as in one word, is usually found. A subtle one can still be missed.",
    };
    Some(format!("Size is the share of notes that would have to change for {sides} to look alike{caution}"))
}
