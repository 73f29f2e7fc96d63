//! One place for each cause, and places for every time.

use noteshift_core::{About, Column, FindingKind, Novelty, Unit};

use super::entrant::Entrant;
use super::record::{Record, aspect};

/// An entrant is an echo when the causes before it explain this share of its move.
const ECHO: f64 = 0.5;
/// Or when it is this correlated with one, over all the notes.
const SAME_NOTES: f64 = 0.7;
/// A change of feed or writing in this share of notes moves many words, which only its own search can tell apart.
const LOUD: f64 = 0.25;
/// A change's own search, which reads a sample, sees what arrives in this share of notes.
const SEEN_BY_A_SEARCH: f64 = 0.03;
/// A flaw in this share of rows is a broken feed.
const BROKEN: f64 = 0.05;
/// The census gives at most this many causes for each place.
const SPARE: usize = 3;

pub(super) struct Cause<'e> {
    pub(super) entrant: &'e Entrant,
    /// What it explains, the clearest first.
    pub(super) echoes: Vec<&'e Entrant>,
}

/// The separate causes among confirmed entrants, the most important first.
pub(super) fn causes<'e>(record: &Record<'_>, mut entrants: Vec<&'e Entrant>, places: usize) -> Vec<Cause<'e>> {
    // A search names a cause better than one word does.
    let standing = |entrant: &Entrant| (entrant.is_flaw(), entrant.origin.is_some());
    entrants.sort_by(|x, y| standing(y).cmp(&standing(x)).then(merit(y).total_cmp(&merit(x))));
    let mut causes: Vec<Cause<'e>> = Vec::new();
    for entrant in entrants {
        match chief_cause(record, entrant, &causes) {
            Some(chief) => causes[chief].echoes.push(entrant),
            None if is_drowned(entrant, &causes)
                || entrant.origin.is_none()
                    && causes.iter().filter(|cause| cause.entrant.origin.is_none()).count() >= SPARE * places => {}
            None => causes.push(Cause { entrant, echoes: Vec::new() }),
        }
    }

    // Each further cause of one time has less claim to a place, so that a loud change cannot use up the list.
    let mut listed: Vec<Cause<'e>> = Vec::new();
    while let Some(next) = {
        let claim = |place: usize| {
            let own: &Entrant = causes[place].entrant;
            let rivals = listed.iter().filter(|other| other.entrant.course.coincides(&own.course)).count();
            merit(own) / 8f64.powi(rivals as i32)
        };
        (0..causes.len()).max_by(|&x, &y| claim(x).total_cmp(&claim(y)).then(y.cmp(&x)))
    } {
        listed.push(causes.remove(next));
    }
    listed
}

/// The leads that no cause accounts for.
pub(super) fn leads<'e>(record: &Record<'_>, mut leads: Vec<&'e Entrant>, causes: &[Cause<'_>]) -> Vec<&'e Entrant> {
    leads.retain(|lead| chief_cause(record, lead, causes).is_none());
    leads
}

/// A broken feed matters most, then what the notes say, and their numbers and layout least. A change's first finding speaks for it.
fn merit(entrant: &Entrant) -> f64 {
    let weight = match entrant.about() {
        About::Feed if entrant.moved(BROKEN) => 32.0,
        _ if entrant.readings.unit != Unit::Share => 0.25,
        About::Content => 2.0,
        _ if entrant.readings.property.kind() == FindingKind::Format => 0.25,
        _ => 1.0,
    };
    entrant.interest * weight * if entrant.origin.as_ref().is_some_and(|origin| origin.rank == 0) { 4.0 } else { 1.0 }
}

fn is_drowned(entrant: &Entrant, causes: &[Cause<'_>]) -> bool {
    let is_loud = |cause: &Entrant| {
        cause.moved(LOUD) && cause.about() != About::Content && cause.course.coincides(&entrant.course)
    };
    let is_rare_arrival = entrant.novelty() == Some(Novelty::New) && !entrant.moved(SEEN_BY_A_SEARCH);
    let stands_out = entrant.origin.is_some() || entrant.is_flaw() || is_rare_arrival;
    !stands_out && causes.iter().any(|cause| is_loud(cause.entrant))
}

/// The place of the cause that explains most of an echo, or `None` if the entrant is no echo.
fn chief_cause(record: &Record<'_>, entrant: &Entrant, causes: &[Cause<'_>]) -> Option<usize> {
    let moved = Move::of(record, entrant);
    let trial = |entrant: &Entrant| entrant.origin.as_ref().map(|origin| origin.trial);
    // One search has already told its findings apart.
    let others = causes
        .iter()
        .enumerate()
        .filter(|(_, cause)| trial(entrant).is_none() || trial(entrant) != trial(cause.entrant));
    let shares: Vec<(usize, f64)> =
        others.map(|(place, cause)| (place, moved.explained_by(&cause.entrant.readings.strengths))).collect();
    let chief = shares.iter().max_by(|x, y| x.1.total_cmp(&y.1))?;
    (shares.iter().map(|share| share.1).sum::<f64>() >= ECHO && chief.1 >= ECHO / 2.0).then_some(chief.0)
}

/// An entrant's strengths in the periods that moved, and in the others.
struct Move {
    strengths: Vec<f32>,
    /// Which of the two each row is in, if it counts.
    sides: Vec<Option<bool>>,
    rows: [f64; 2],
    sums: [f64; 2],
    squares: f64,
}

impl Move {
    fn of(record: &Record<'_>, entrant: &Entrant) -> Self {
        let (aspect, strengths) =
            (aspect(&entrant.readings.property), entrant.readings.strengths.to_dense(record.rows.len()));
        let sides: Vec<_> =
            record.rows.iter().map(|row| row.unit(aspect).map(|_| entrant.course.has(row.period))).collect();
        let (mut rows, mut sums, mut squares) = ([0.0; 2], [0.0; 2], 0.0);
        for (side, strength) in
            sides.iter().zip(&strengths).filter_map(|(side, &own)| Some((usize::from((*side)?), f64::from(own))))
        {
            (rows[side], sums[side], squares) =
                (rows[side] + 1.0, sums[side] + strength, squares + strength * strength);
        }
        Self { strengths, sides, rows, sums, squares }
    }

    /// The share of the move that follows from another's, by how the two go together in notes of the same side.
    fn explained_by(&self, other: &Column) -> f64 {
        let (mut sums, mut squares, mut products) = ([0.0; 2], 0.0, 0.0);
        for (row, strength) in other.iter() {
            let (Some(side), strength) = (self.sides[row], f64::from(strength)) else { continue };
            sums[usize::from(side)] += strength;
            (squares, products) = (squares + strength * strength, products + strength * f64::from(self.strengths[row]));
        }
        let overall =
            |raw: f64, x: [f64; 2], y: [f64; 2]| raw - (x[0] + x[1]) * (y[0] + y[1]) / (self.rows[0] + self.rows[1]);
        let spread = overall(squares, sums, sums) * overall(self.squares, self.sums, self.sums);
        if spread > 0.0 && overall(products, sums, self.sums).abs() >= SAME_NOTES * spread.sqrt() {
            return 1.0;
        }
        let within = |raw: f64, x: [f64; 2], y: [f64; 2]| raw - x[0] * y[0] / self.rows[0] - x[1] * y[1] / self.rows[1];
        let change = |sums: [f64; 2]| sums[1] / self.rows[1] - sums[0] / self.rows[0];
        let slope = within(products, sums, self.sums) / within(squares, sums, sums);
        let share = slope * change(sums) / change(self.sums);
        if within(squares, sums, sums) > 1e-6 && share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 }
    }
}
