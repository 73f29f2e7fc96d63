//! The findings about the feed.

use std::sync::Arc;

use noteshift_core::{Feed, Patients, Side, Strata, Texts};
use noteshift_math::{Design, share_at_least};

use super::Found;
use super::explained::Explained;
use super::present::Presenter;
use super::settings::ECHO;

/// The flaws that one side has more of.
#[derive(Default)]
pub(crate) struct Flaws {
    pub(crate) found: Vec<Found>,
    /// For each row of the feed, whether it has any that A has more of, and any that B has more of.
    pub(crate) rows: Vec<[bool; 2]>,
}

/// At most `places` flaws with a p-value within `alpha`, the largest first.
pub(super) fn find(
    feed: &Feed<'_>,
    strata: Option<&Strata>,
    places: usize,
    alpha: f64,
    permutations: usize,
    seed: u64,
) -> Flaws {
    if feed.flaws().is_empty() {
        return Flaws::default();
    }
    let design = Design::of_feed(feed, strata);
    let contrasts = design.contrasts(permutations, seed);
    let scores = contrasts.z_scores(feed.flaws());
    // The feed is a second search, and so gets only half of the significance level.
    let p_value = |z: f32| (2.0 * share_at_least(&scores.largest, z.abs().into())).min(1.0);
    let mut significant: Vec<_> =
        feed.flaws().iter().zip(&scores.observed).filter(|&(_, &z)| p_value(z) <= alpha).collect();
    if significant.is_empty() {
        return Flaws::default();
    }
    significant.sort_by(|x, y| y.1.abs().total_cmp(&x.1.abs()));

    let sides = [Side::A, Side::B].map(|side| Texts::of_notes(feed.notes()[feed.rows(side)].iter().copied()));
    let patients = Patients::of(feed.notes().iter().copied());
    let presenter =
        Presenter { notes: feed.notes(), design: &design, patients: &patients, texts: sides.iter().collect() };
    let contrast = contrasts.real().first_weights();
    let mut explained = Explained::new(&design, &contrast, feed.rows(Side::A).len());
    let mut flaws = Flaws { found: Vec::new(), rows: vec![[false; 2]; feed.notes().len()] };
    for (flaw, &z) in significant {
        if flaws.found.len() < places
            && explained.left(&flaw.strengths(), flaw.strengths().dot(&contrast), z) >= ECHO
            && presenter.shows_its_direction(flaw, z)
            && let Some(finding) = presenter.finding(flaw, &[], p_value(z))
            // It was tested among the rows that could show it, and is shown as a share of all.
            && !(finding.interval.low..=finding.interval.high).contains(&0.0)
        {
            explained.add(&flaw.strengths(), None);
            for (row, has_it) in flaws.rows.iter_mut().zip(presenter.read(flaw.property(), |own| own.strength > 0.0)) {
                row[usize::from(finding.more_in == Side::B)] |= has_it;
            }
            flaws.found.push((finding, Arc::clone(flaw.property())));
        }
    }
    flaws
}
