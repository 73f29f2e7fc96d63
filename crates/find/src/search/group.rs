//! One place for each cause. The next place goes to whatever tells the sides apart best, given those before it.

use std::sync::Arc;

use noteshift_core::{Candidate, FindingKind, Pool, Side};
use noteshift_math::Contrasts;
use rayon::prelude::*;

use super::cover::Cover;
use super::explained::Explained;
use super::present::Presenter;
use super::settings::{ECHO, MOST_FORMATS, MOST_WORDS, SEPARATE, WEAKEST_Z, knob};
use super::shorthand::Shorthand;
use super::test::{Tested, Tests, importance};
use super::theme::Grower;
use crate::rule::AnyOf;

/// A candidate or theme that is put up for a place.
pub(super) struct Cause {
    pub(super) candidate: Candidate,
    /// The tested candidates that its label names.
    pub(super) named: Vec<usize>,
    pub(super) z: f32,
    pub(super) p_value: f64,
    /// What the causes before it leave of its importance.
    pub(super) importance: f32,
    /// That, less what chance gives the best of as many candidates.
    pub(super) merit: f32,
    /// If it is a change of shorthand, the words that its own stand for.
    pub(super) long_forms: Vec<usize>,
}

pub(super) struct Grouper<'a> {
    pub(super) tests: &'a Tests,
    pub(super) explained: Explained,
    cover: Cover<'a>,
    pub(super) listed: Vec<Cause>,
    pub(super) notes: [usize; 2],
    contrasts: &'a Contrasts,
    alpha: f64,
    /// Whether a z-score of some kind of candidate is significant.
    critical_z: Box<dyn Fn(FindingKind) -> f32 + Sync>,
    /// The unexplained share of each candidate that may still be listed, or 0.
    left: Vec<f32>,
    /// The topics that hold each candidate.
    topics: Vec<Vec<usize>>,
}

impl<'a> Grouper<'a> {
    pub(super) fn new(
        pool: &'a Pool<'a>,
        tests: &'a Tests,
        contrasts: &'a Contrasts,
        cover: Cover<'a>,
        alpha: f64,
    ) -> Self {
        let notes = [Side::A, Side::B].map(|side| pool.rows(side).len());
        let mut topics = vec![Vec::new(); tests.all.len()];
        for (place, topic) in tests.all.iter().enumerate() {
            topic
                .parts
                .iter()
                .filter(|&&part| tests.all[part].z * topic.z > 0.0)
                .for_each(|&part| topics[part].push(place));
        }
        Self {
            tests,
            explained: Explained::new(contrasts.weights().column(0).to_vec(), notes[0]),
            cover,
            listed: Vec::new(),
            notes,
            contrasts,
            alpha,
            critical_z: Box::new(tests.critical_z(alpha)),
            left: tests.all.iter().map(|tested| f32::from(tested.z.abs() >= knob("WEAK", WEAKEST_Z))).collect(),
            topics,
        }
    }

    /// Fills up to `places`, with causes that `presenter` can show.
    pub(super) fn fill(&mut self, places: usize, presenter: &Presenter<'_>) {
        if places > 0 {
            self.list_shorthand();
        }
        while self.listed.len() < places
            && let Some(cause) = self.next(places)
        {
            cause.named.iter().for_each(|&word| self.left[word] = 0.0);
            if presenter.shows_its_direction(&cause.candidate, cause.z) {
                self.list(cause);
            }
        }
    }

    /// All words that were only spelled another way take one place, under their short forms.
    fn list_shorthand(&mut self) {
        let all = &self.tests.all;
        let significant = (0..all.len()).filter(|&place| {
            self.is_significant(place, 1.0) && !self.cover.accounts_for(&all[place], self.explained.contrast())
        });
        let Some(Shorthand { short, long }) = Shorthand::among(all, significant, self.notes) else { return };
        let cause = self.grown(short[0], short.clone(), None);
        for &word in short.iter().chain(&long) {
            self.cover.claim(&all[word]);
            self.left[word] = 0.0;
        }
        self.list(Cause { merit: cause.importance, long_forms: long, ..cause });
    }

    fn is_significant(&self, place: usize, share: f32) -> bool {
        let tested = &self.tests.all[place];
        share * tested.z.abs() >= (self.critical_z)(tested.kind)
    }

    fn is_separate(&self, place: usize) -> bool {
        let left = self.left[place];
        left >= knob("SEP", SEPARATE) || (left >= knob("ECHO", ECHO) && self.is_significant(place, left))
    }

    fn merit(&self, place: usize) -> f32 {
        let tested = &self.tests.all[place];
        // Of two names for the same notes, the better one quotes more, or says what arrived.
        let quoting = match tested.kind {
            FindingKind::Template | FindingKind::Redaction => 1.2,
            FindingKind::Section => 1.1,
            _ => 1.0,
        };
        let arriving = if tested.z < 0.0 { 1.01 } else { 1.0 };
        quoting * arriving * tested.importance * self.left[place].powi(2) - tested.chance.powi(2)
    }

    /// The candidates that `is_wanted` and that no listed finding explains, best first.
    fn ranked(&self, is_wanted: impl Fn(&Tested) -> bool) -> Vec<usize> {
        let places = (0..self.left.len()).filter(|&place| self.is_separate(place) && is_wanted(&self.tests.all[place]));
        let rank = |place: usize| (self.is_significant(place, 1.0), self.merit(place), place);
        let mut ranked: Vec<_> = places.map(rank).collect();
        let length = |place: usize| self.tests.all[place].candidate.property().label().len();
        ranked.sort_by(|x, y| y.0.cmp(&x.0).then(y.1.total_cmp(&x.1)).then_with(|| length(y.2).cmp(&length(x.2))));
        ranked.into_iter().map(|(.., place)| place).collect()
    }

    fn next(&mut self, places: usize) -> Option<Cause> {
        let is_confirmed = |cause: &Cause| cause.p_value <= self.alpha;
        let is_format = |cause: &Cause| cause.candidate.property().kind() == FindingKind::Format;
        let formats = self.listed.iter().filter(|cause| is_format(cause)).count();
        let has_content =
            self.listed.iter().any(|cause| is_confirmed(cause) && !cause.candidate.property().kind().is_structural());
        // Formats wait for the last places, so that they hide nothing that the notes say.
        let format_rank = if places - self.listed.len() + formats <= MOST_FORMATS { 2 } else { 1 };
        let alpha = self.alpha;
        let rank = |cause: &Cause| {
            if cause.p_value > alpha {
                0
            } else if is_format(cause) {
                format_rank
            } else {
                2
            }
        };

        let single = self.best_single(|tested| tested.kind != FindingKind::Format);
        let format =
            self.best_single(|tested| tested.kind == FindingKind::Format && (formats < MOST_FORMATS || !has_content));
        let causes = [format, self.best_topic(), single].into_iter().flatten();
        let best = causes.max_by(|x, y| rank(x).cmp(&rank(y)).then(x.merit.total_cmp(&y.merit)))?;
        (best.p_value <= alpha || best.merit > knob("FLOOR", -100.0) || self.listed.is_empty()).then_some(best)
    }

    fn best_single(&mut self, is_wanted: impl Fn(&Tested) -> bool) -> Option<Cause> {
        let place = self
            .ranked(|tested| tested.parts.is_empty() && is_wanted(tested))
            .into_iter()
            .find(|&place| self.is_uncovered(place))?;
        let topic = self.topics[place].iter().copied().max_by(|&x, &y| self.merit(x).total_cmp(&self.merit(y)));
        Some(Cause { merit: self.merit(place), ..self.cause(place, topic) })
    }

    /// A topic may owe its difference to words that are listed already, so it counts only as far as its theme bears it out.
    fn best_topic(&mut self) -> Option<Cause> {
        let mut best: Option<Cause> = None;
        for topic in self.ranked(|tested| !tested.parts.is_empty()) {
            let (chance, promised) = (self.tests.all[topic].chance.powi(2), self.merit(topic));
            if best.as_ref().is_some_and(|best| best.merit + chance >= knob("BEAR", 0.5) * (promised + chance)) {
                break;
            }
            let Some(seed) = self.words_of(topic).into_iter().max_by(|&x, &y| self.merit(x).total_cmp(&self.merit(y)))
            else {
                self.left[topic] = 0.0;
                continue;
            };
            let cause = self.cause(seed, Some(topic));
            let merit = promised.min(cause.importance - chance);
            if best.as_ref().is_none_or(|best| merit > best.merit) {
                best = Some(Cause { merit, ..cause });
            }
        }
        best
    }

    /// The parts of a topic that differ its way, and that nothing listed accounts for.
    fn words_of(&mut self, topic: usize) -> Vec<usize> {
        let all = &self.tests.all;
        let mut parts = all[topic].parts.clone();
        parts.retain(|&part| {
            all[part].z * all[topic].z > 0.0 && self.left[part] >= knob("WLEFT", ECHO) && self.is_uncovered(part)
        });
        parts
    }

    fn is_uncovered(&mut self, place: usize) -> bool {
        let is_covered = self.cover.accounts_for(&self.tests.all[place], self.explained.contrast());
        if is_covered {
            self.left[place] = 0.0;
        }
        !is_covered
    }

    /// A candidate, or the theme that it grows into among the words of a topic and of its near-synonyms.
    fn cause(&mut self, seed: usize, topic: Option<usize>) -> Cause {
        let all = &self.tests.all;
        let narrow = self.topics[seed]
            .iter()
            .copied()
            .filter(|&topic| all[topic].parts.len() <= knob("NARROW", MOST_WORDS as f32) as usize);
        let topics: Vec<usize> = narrow.chain(topic).collect();
        let mut kin: Vec<usize> = topics.into_iter().flat_map(|topic| self.words_of(topic)).collect();
        kin.sort_unstable();
        kin.dedup();
        self.grown(seed, kin, topic)
    }

    fn grown(&self, seed: usize, kin: Vec<usize>, topic: Option<usize>) -> Cause {
        let all = &self.tests.all;
        let theme = Grower { all, explained: &self.explained, notes: self.notes }.grow(seed, kin);

        let (candidate, z) = if theme.words.len() == 1 {
            (all[seed].candidate.clone(), all[seed].z)
        } else {
            let words = theme.words.iter().map(|&word| Arc::clone(all[word].candidate.property())).collect();
            let z = self.contrasts.z_scores(&[&theme.strengths]).observed[0];
            (Candidate::from_strengths(AnyOf(words), theme.strengths), z)
        };
        // The words were picked by looking at the sides, so their z-score cannot be tested as it stands. It counts only up
        // to that of the seed or the topic, which were proposed blind.
        let vouched = topic.map(|topic| (topic, self.left[topic])).into_iter().chain([(seed, 1.0)]);
        let p_values =
            vouched.map(|(blind, left)| self.tests.p_value(all[blind].kind, z.abs().min(left * all[blind].z.abs())));
        let importance =
            importance(candidate.strengths(), z, self.notes) * self.explained.left(candidate.strengths(), z).powi(2);
        Cause {
            p_value: p_values.fold(1.0, f64::min),
            candidate,
            named: theme.words,
            z,
            importance,
            merit: 0.0,
            long_forms: Vec::new(),
        }
    }

    fn list(&mut self, cause: Cause) {
        let place = self.listed.len();
        cause.named.iter().for_each(|&word| self.cover.claim(&self.tests.all[word]));
        self.explained.add(cause.candidate.strengths(), place);
        self.listed.push(cause);
        for twin in self.twins(place) {
            self.cover.claim(&self.tests.all[twin]);
            self.left[twin] = 0.0;
        }
        self.reassess();
        // A label misses some notes of its cause. Its echoes stand in for it there, or those notes would take another place.
        for _ in 0..knob("ABSORB", 3.0) as usize {
            let all = &self.tests.all;
            let is_echo = |&echo: &usize| {
                all[echo].parts.is_empty() && !self.is_separate(echo) && self.is_significant(echo, self.left[echo])
            };
            let Some(echo) = (0..all.len()).filter(is_echo).max_by(|&x, &y| self.merit(x).total_cmp(&self.merit(y)))
            else {
                break;
            };
            let owner =
                self.explained.chief_cause(all[echo].strengths(), all[echo].z).map_or(place, |(owner, _)| owner);
            self.explained.add(all[echo].strengths(), owner);
            self.left[echo] = 0.0;
            self.reassess();
        }
    }

    fn reassess(&mut self) {
        let open = self.left.par_iter_mut().zip(&self.tests.all).filter(|(left, _)| **left > 0.0);
        open.for_each(|(left, tested)| *left = self.explained.left(tested.strengths(), tested.z));
    }
}
