//! Checks and histories, for people and for programs.

mod pages;
mod prometheus;

use std::fmt::Display;

use noteshift_core::About;
use noteshift_text::date::Step;

use crate::episode::{Manner, Move};
use crate::series::{Direction, Kind};

const MOST_LISTED: usize = 5;

/// What happened, in a line.
pub(crate) fn label(head: &Move, members: &[Move]) -> String {
    let (kind, title) = (head.series.kind, &head.title);
    let either = |up: &'static str, down: &'static str| if head.direction() == Direction::Up { up } else { down };
    let is_like_head = |own: &&Move| {
        let is_kin = own.series.kind == kind || (own.series.kind.is_wording() && kind.is_wording());
        let is_novel = matches!(head.manner, Manner::New | Manner::Gone);
        is_kin && own.direction() == head.direction() && (!is_novel || own.manner == head.manner)
    };
    let (alike, rest): (Vec<&Move>, Vec<&Move>) = [head].into_iter().chain(members).partition(is_like_head);
    let alike = titles(alike.into_iter());
    let label = match (kind, head.manner) {
        (Kind::Flaw | Kind::SegmentFlaw, _) => format!("{}{alike}", either("", "fewer ")),
        (Kind::Volume, _) => format!("volume {}", either("rose", "fell")),
        (Kind::Segment, Manner::Gone) => format!("lost: {alike}"),
        (Kind::Segment, _) => format!("{} {alike}", either("more", "fewer")),
        (Kind::Length, _) => format!("notes are {}", either("longer", "shorter")),
        (Kind::Prose, _) => either("less shorthand, more prose", "more shorthand, less prose").to_owned(),
        (Kind::Overall, _) => "the notes as a whole are unlike any earlier period's".to_owned(),
        (Kind::Watch, _) => format!("{} notes with the watched phrase {title}", either("more", "fewer")),
        _ if !kind.is_wording() => format!("{alike} {}", either("rose", "fell")),
        (_, Manner::New) => format!("new: {alike}"),
        (_, Manner::Gone) => format!("gone: {alike}"),
        _ => format!("{} notes with {alike}", either("more", "fewer")),
    };
    // The words that a broken feed moves are only its echoes.
    let words = rest.into_iter().filter(|own| own.series.kind.is_wording() && kind.about() != About::Feed);
    let words = [(Direction::Up, "more"), (Direction::Down, "fewer")].map(|(direction, more)| {
        let titles = titles(words.clone().filter(|own| own.direction() == direction));
        if titles.is_empty() { titles } else { format!("; {more} notes with {titles}") }
    });
    format!("{}{label}{}", if head.manner == Manner::Drift { "slow drift: " } else { "" }, words.concat())
}

fn titles<'a>(moves: impl Iterator<Item = &'a Move>) -> String {
    listed(&moves.map(|own| &own.title).collect::<Vec<_>>())
}

/// "a, b and c", or the first few "and 12 more".
pub(crate) fn listed(items: &[impl Display]) -> String {
    let mut shown: Vec<String> = items.iter().take(MOST_LISTED).map(ToString::to_string).collect();
    shown.extend((items.len() > MOST_LISTED).then(|| format!("{} more", items.len() - MOST_LISTED)));
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// "1 month", "3 weeks".
pub(crate) fn counted(count: usize, step: Step) -> String {
    format!("{count} {step}{}", if count == 1 { "" } else { "s" })
}
