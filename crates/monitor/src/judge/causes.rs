//! One cause, one alert: which moves are echoes of others.

use noteshift_core::About;

use crate::episode::{Manner, Move};
use crate::observe::Observed;
use crate::series::{Direction, Family, Kind, Series};

/// Past this many in a period, causes among the words are told as one. New words have as many again.
const MOST_CAUSES: usize = 2;
const FAR_COMMONER: usize = 5;
/// The flaws that leave words of their own in the text, by the names in their rules.
const BRING_WORDS: [&str; 3] = ["garbled", "markup", "escaped_line_ends"];

/// A move, and those that it accounts for.
pub(super) type Cause = (Move, Vec<Move>);

/// Sorts moves under the fewest heads. Moves come largest first.
pub(super) fn causes(mut moves: Vec<Move>, observed: &Observed<'_>) -> Vec<Cause> {
    moves.sort_by_key(precedence);
    let mut causes: Vec<Cause> = Vec::new();
    for moved in moves {
        match causes.iter().position(|(head, _)| arises_with(head, &moved) || accounts_for(head, &moved, observed)) {
            Some(place) => causes[place].1.push(moved),
            None => causes.push((moved, Vec::new())),
        }
    }
    for is_new in [false, true] {
        let is_alike = |(head, _): &Cause| {
            let is_step = head.manner != Manner::Drift && head.direction() == Direction::Up;
            head.series.kind.is_wording() && is_step && (head.manner == Manner::New) == is_new
        };
        if let Some(last) = (0..causes.len()).filter(|&place| is_alike(&causes[place])).nth(MOST_CAUSES - 1) {
            let rest: Vec<Cause> = causes.extract_if(last + 1.., |cause| is_alike(cause)).collect();
            let (heads, members): (Vec<Move>, Vec<Vec<Move>>) = rest.into_iter().unzip();
            causes[last].1.splice(..0, heads);
            causes[last].1.extend(members.concat());
        }
    }
    causes
}

/// What can account for other things comes before them.
fn precedence(moved: &Move) -> impl Ord + use<> {
    let kind = moved.series.kind;
    let rank = match kind {
        Kind::Flaw => 0,
        Kind::Segment if moved.manner == Manner::Gone => 1,
        Kind::Volume => 2,
        _ if kind.about() == About::Feed => 3,
        Kind::Prose | Kind::Harm => 4,
        Kind::Length | Kind::Capitals | Kind::Watch | Kind::Score => 5,
        Kind::Overall | Kind::SegmentLength => 7,
        _ => 6,
    };
    (moved.manner == Manner::Drift, rank)
}

/// Whether an alert accounts for a move in any period that it is open.
pub(super) fn accounts_for(head: &Move, moved: &Move, observed: &Observed<'_>) -> bool {
    let (kind, fell) = (moved.series.kind, moved.direction() == Direction::Down);
    let is_of_the_notes = matches!(kind.family(), Family::Content | Family::Style) || kind == Kind::SegmentLength;
    let is_less_said = is_of_the_notes && (fell || !kind.is_wording());
    if head.manner == Manner::Drift {
        return moved.manner == Manner::Drift && is_content(head) && is_of_the_notes;
    }
    match (head.series.kind, head.direction()) {
        (Kind::Flaw, Direction::Up) => match head.series.name.as_str() {
            Series::BLANK | Series::CANNED => kind == Kind::SegmentFlaw,
            Series::REPEATED => kind == Kind::Volume && !fell,
            Series::CUT => is_less_said,
            _ => false,
        },
        (Kind::Segment, _) if head.manner == Manner::Gone => {
            is_less_said || (kind == Kind::Segment && !fell) || (kind == Kind::Volume && fell)
        }
        (Kind::Volume, Direction::Down) => is_less_said,
        (Kind::Length, _) => kind == Kind::SegmentLength && moved.direction() == head.direction(),
        _ => shares_notes(head, moved, observed),
    }
}

fn is_content(moved: &Move) -> bool {
    matches!(moved.series.kind.family(), Family::Content | Family::Style)
}

/// Whether two moves that start in the same period are taken for one.
fn arises_with(head: &Move, moved: &Move) -> bool {
    let (own, other) = (head.series.kind, moved.series.kind);
    let is_old_wording = other.is_wording() && moved.manner != Manner::New;
    match own {
        _ if other == Kind::Overall => own.family() != Family::Questions,
        Kind::Flaw => is_content(moved) && BRING_WORDS.iter().any(|name| head.series.is_flaw(name)),
        Kind::Segment => other == Kind::Segment,
        Kind::Harm => matches!(other, Kind::Harm | Kind::Score),
        Kind::SegmentFlaw | Kind::SegmentLength | Kind::Number => other == own,
        Kind::Prose => is_old_wording || other == Kind::Length,
        Kind::Length => is_old_wording && moved.direction() == head.direction(),
        // The notes that had what is gone are not at hand, to tell one cause from another.
        _ => {
            own.is_wording() && other.is_wording() && [head, moved].iter().all(|one| one.direction() == Direction::Down)
        }
    }
}

/// Whether the notes with some wording that rose are, far beyond chance, the head's.
fn shares_notes(head: &Move, moved: &Move, observed: &Observed<'_>) -> bool {
    let has_notes = head.series.kind.is_wording() || matches!(head.series.kind, Kind::Watch | Kind::Segment);
    if !(has_notes
        && moved.series.kind.is_wording()
        && [head, moved].iter().all(|one| one.direction() == Direction::Up))
    {
        return false;
    }
    let (heads, own) = (observed.places(&head.series), observed.places(&moved.series));
    // A new word is news of its own, though it comes in notes that have some far commoner one.
    if moved.manner == Manner::New && heads.len() > FAR_COMMONER * own.len() {
        return false;
    }
    let shared = own.iter().filter(|place| heads.binary_search_by_key(&place.0, |other| other.0).is_ok()).count();
    let by_chance = observed.value(&head.series).map_or(0.0, |value| value.value);
    // The notes that would have had it anyway need not be the head's.
    let gained = own.len() as f64 * (1.0 - f64::from(moved.ordinary / moved.value));
    shared as f64 >= by_chance * own.len() as f64 + (1.0 - by_chance) * gained / 2.0
}
