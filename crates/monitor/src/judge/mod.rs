//! Decides what one period raises, carries on and ends.

mod baseline;
mod causes;
mod past;
mod range;
mod tails;

use noteshift_core::About;

use self::baseline::Baseline;
pub(crate) use self::baseline::new_normal_from;
use self::causes::{accounts_for, causes};
pub(crate) use self::range::{ANCHOR, WINDOW};
use crate::episode::{Episode, Manner, Move, Status};
use crate::observe::Observed;
use crate::period::Period;
use crate::series::{Family, Kind, Series};
use crate::{Monitor, split::Batch};

/// A move of this size raises an alert however restless the feed is. It is what Cohen calls large.
const LARGE: f32 = 0.8;
/// For this many periods, an alert about a word takes in the words that come in the same notes. Later ones are news.
const GATHERS_FOR: i32 = 6;

/// What became of one period.
pub(crate) struct Judged {
    /// How many periods it was held against.
    pub(crate) baseline: usize,
    pub(crate) raised: Vec<u32>,
    pub(crate) ended: Vec<u32>,
    pub(crate) noticed: Vec<Move>,
}

impl Monitor {
    /// Puts a period into the history, in place of any with its number.
    pub(crate) fn judge(&mut self, batch: &Batch<'_>, observed: &mut Observed<'_>) -> Judged {
        let period = batch.number;
        let first_here: Vec<u32> = self.episodes.iter().filter(|own| own.first() == period).map(|own| own.id).collect();
        let undone = self.forget(period);
        let distance = Baseline::new(self, period, |own| own.number < period)
            .distance(&Series::only(Kind::Overall), &observed.summary);
        observed.summary.measures.extend(distance.map(|distance| (Series::only(Kind::Overall), distance)));
        let ended = self.carry_on(period, observed);

        let baseline = Baseline::new(self, period, |own| own.number < period);
        let mut moves = baseline.unusual(&observed.summary, |series| observed.value(series));
        moves.iter_mut().for_each(|moved| moved.title = observed.title(&moved.series));
        moves.retain(|moved| !self.has_told(moved, period, &ended));
        let largest = largest(&moves);
        let bar = baseline.churn().min(LARGE);
        let lasting: Vec<Series> =
            moves.iter().map(|own| own.series.clone()).filter(|own| baseline.noticed(own)).collect();
        let baseline = baseline.len();
        moves.retain(|moved| !self.join_open(moved, period, observed));

        // Where words come and go all the time, one that does so is no news unless it is large or it lasts. Once someone
        // has to look, they may as well see the rest.
        let is_news = |own: &Move| own.manner != Manner::Drift && (own.size > bar || lasting.contains(&own.series));
        let is_churn = |own: &Move| own.series.kind.family() == Family::Content && own.manner != Manner::Drift;
        let has_news = moves.iter().any(|own| is_churn(own) && is_news(own));
        let causes = causes(moves, observed).into_iter();
        let (raised, noticed): (Vec<_>, Vec<_>) = causes.partition(|(head, _)| has_news || !is_churn(head));
        let noticed: Vec<Move> =
            noticed.into_iter().flat_map(|(head, members)| [vec![head], members].concat()).collect();

        let mut raised: Vec<u32> = raised.into_iter().map(|cause| self.raise(cause, period, &undone)).collect();
        raised.extend(first_here.into_iter().filter(|&id| self.episode(id).is_ok_and(|own| own.first() == period)));
        raised.sort_unstable();
        raised.dedup();
        raised.retain(|&id| self.episode(id).is_ok_and(|own| own.answer.is_none()));
        let names = noticed.iter().map(|own| own.series.clone()).collect();
        self.insert(Period { largest, noticed: names, ..Period::of(batch, observed) });
        Judged { baseline, raised, ended, noticed }
    }

    /// Takes a period out of the history, and gives the episodes that held in no other.
    fn forget(&mut self, period: i32) -> Vec<Episode> {
        self.periods.retain(|own| own.number != period);
        self.episodes.iter_mut().filter(|own| !own.is_accepted()).for_each(|own| _ = own.values.remove(&period));
        self.episodes.extract_if(.., |own| own.values.is_empty()).collect()
    }

    /// Extends into a period each episode that holds on either side of it, and gives those that end there.
    fn carry_on(&mut self, period: i32, observed: &Observed<'_>) -> Vec<u32> {
        let (before, after) = (self.before(period), self.after(period));
        let mut ended = Vec::new();
        for episode in &mut self.episodes {
            let [is_before, is_after] = [before, after].map(|side| side.is_some_and(|side| episode.is_active_in(side)));
            let value = match (observed.value(&episode.head.series), before) {
                (Some(value), _) => episode.head.holds_at(value).then_some(value.value as f32),
                // A period with no words, or one that is still running, tells nothing of the end.
                (None, Some(before)) if episode.head.series.kind != Kind::Number => {
                    episode.values.get(&before).copied()
                }
                (None, _) => None,
            };
            match value {
                Some(value) if is_before || is_after => _ = episode.values.insert(period, value),
                None if is_before && !is_after && episode.answer.is_none() => ended.push(episode.id),
                _ => {}
            }
        }
        ended
    }

    /// Whether a move is part of an alert that is open or muted, or is the way back from one that has just ended.
    fn has_told(&self, moved: &Move, period: i32, ended: &[u32]) -> bool {
        self.episodes.iter().any(|episode| {
            // In time the baseline takes in a member's new level, and then it can move anew.
            let is_fresh = period - episode.first() < WINDOW as i32;
            let has_member = episode.members.iter().any(|member| member.is_like(moved));
            let is_muted = episode.answer == Some(Status::Muted) && !moved.breaks_the_feed();
            let is_way_back = |member: &Move| member.series == moved.series && !member.is_like(moved);
            (episode.is_active_in(period) && (episode.head.is_like(moved) || (has_member && is_fresh)))
                || (is_muted && (episode.head.is_like(moved) || has_member))
                || (ended.contains(&episode.id) && !moved.breaks_the_feed() && episode.members.iter().any(is_way_back))
        })
    }

    /// Adds a move to the open alert that accounts for it, if one does.
    fn join_open(&mut self, moved: &Move, period: i32, observed: &Observed<'_>) -> bool {
        let is_cause = |own: &&mut Episode| {
            let is_old_news = own.head.series.kind.about() != About::Feed
                && own.head.manner != Manner::Drift
                && period - own.first() >= GATHERS_FOR;
            own.is_active_in(period) && !is_old_news && accounts_for(&own.head, moved, observed)
        };
        let Some(episode) = self.episodes.iter_mut().find(is_cause) else { return false };
        episode.members.retain(|member| member.series != moved.series);
        episode.members.push(moved.clone());
        true
    }

    /// An alert that is raised again by a second check of its period keeps its number, and one that was muted stays so.
    fn raise(&mut self, (head, members): causes::Cause, period: i32, undone: &[Episode]) -> u32 {
        let id = undone.iter().find(|own| own.head.is_like(&head)).map_or(self.alerts_raised + 1, |own| own.id);
        self.alerts_raised = self.alerts_raised.max(id);
        let answers = self.episodes.iter().chain(undone).filter(|own| own.head.is_like(&head));
        let answer = answers.filter_map(|own| own.answer).find(|&answer| answer == Status::Muted);
        // A late period has others after it.
        let later = self.periods.iter().filter(|own| own.number > period).map_while(|own| {
            let value = own.summary.as_ref()?.value(&head.series).filter(|&value| head.holds_at(value))?;
            Some((own.number, value.value as f32))
        });
        let values = [(period, head.value)].into_iter().chain(later).collect();
        let place = self.episodes.partition_point(|own| own.id < id);
        self.episodes.insert(place, Episode { id, head, members, values, answer });
        id
    }
}

/// The size of the largest sudden move of a word, template or number.
fn largest(moves: &[Move]) -> f32 {
    let sudden = moves.iter().filter(|own| own.series.kind.family() == Family::Content && own.manner != Manner::Drift);
    sudden.map(|own| own.size).fold(0.0, f32::max)
}
