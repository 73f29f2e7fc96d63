//! One place for each cause: what is listed so far, and what that leaves of every candidate.

use std::sync::Arc;

use noteshift_core::{Candidate, Column, FindingKind, Pool, Side};
use noteshift_math::{Batch, Contrasts, Design};
use rayon::prelude::*;

use super::cover::Cover;
use super::explained::Explained;
use super::importance::{Counts, importance};
use super::likely::Likely;
use super::present::Presenter;
use super::settings::{ECHO, LOUD, MOST_STAND_INS, MOST_WORDS, NAMED_Z, SEPARATE, WEAKEST_Z};
use super::shorthand::Shorthand;
use super::test::{Tested, Tests};
use super::theme::{Grower, Kin};
use crate::rule::AnyOf;

/// A candidate or theme that is put up for a place.
pub(super) struct Cause {
    pub(super) candidate: Candidate,
    /// The tested candidates that its label names.
    pub(super) named: Vec<usize>,
    /// The topic that it was grown in.
    pub(super) topic: Option<usize>,
    /// If it is a change of shorthand, the words that its own stand for.
    pub(super) long_forms: Vec<usize>,
    pub(super) z: f32,
    pub(super) p_value: f64,
    /// What the causes before it leave of its importance.
    pub(super) importance: f32,
}

pub(super) struct Grouper<'a> {
    pub(super) tests: &'a Tests,
    pub(super) design: &'a Design,
    pub(super) alpha: f64,
    pub(super) notes: [usize; 2],
    pub(super) listed: Vec<Cause>,
    pub(super) explained: Explained<'a>,
    pub(super) likely: Likely,
    /// The likely |z| of each candidate.
    pub(super) likely_z: Vec<f32>,
    /// The unexplained share of each candidate that may still be listed, or 0.
    pub(super) left: Vec<f32>,
    /// The topics that hold each candidate.
    pub(super) topics: Vec<Vec<usize>>,
    cover: Cover<'a>,
    /// The share of each candidate outside the cover, and the length of the list when that was read.
    outside: Vec<f32>,
    examined_at: Vec<Option<usize>>,
    shorthand: Option<Shorthand>,
    /// Once a loud change gives the sides away, a finder relates words that only follow the side by chance.
    topics_are_blind: bool,
    contrasts: &'a Contrasts,
    real: Batch<'a>,
    /// The |z| from which each kind of candidate is significant.
    critical_z: Box<dyn Fn(FindingKind) -> f32 + Sync>,
}

impl<'a> Grouper<'a> {
    pub(super) fn new(
        pool: &'a Pool<'a>,
        design: &'a Design,
        tests: &'a Tests,
        contrasts: &'a Contrasts,
        cover: Cover<'a>,
        alpha: f64,
    ) -> Self {
        let (all, notes) = (&tests.all, [Side::A, Side::B].map(|side| pool.rows(side).len()));
        let mut topics = vec![Vec::new(); all.len()];
        for (place, topic) in all.iter().enumerate() {
            topic.parts.iter().filter(|&&part| all[part].z * topic.z > 0.0).for_each(|&part| topics[part].push(place));
        }
        let likely = Likely::new(all, design, &tests.contrast);
        let likely_z: Vec<f32> =
            all.par_iter().map(|tested| likely.z(&tested.strengths(), tested.difference, tested.z).abs()).collect();
        let may_be_named = |(tested, &likely): (&Tested, &f32)| {
            f32::from(tested.z.abs() >= NAMED_Z || tested.z.abs().min(likely) >= WEAKEST_Z)
        };
        Self {
            tests,
            design,
            alpha,
            notes,
            listed: Vec::new(),
            explained: Explained::new(design, &tests.contrast, notes[0]),
            likely,
            left: all.iter().zip(&likely_z).map(may_be_named).collect(),
            likely_z,
            topics,
            cover,
            outside: vec![1.0; all.len()],
            examined_at: vec![None; all.len()],
            shorthand: None,
            topics_are_blind: all.iter().all(|tested| tested.correlation(pool.notes().len()) < LOUD),
            contrasts,
            real: contrasts.real(),
            critical_z: Box::new(tests.critical_z(alpha)),
        }
    }

    /// Takes what goes with a flaw of the feed as explained.
    pub(super) fn allow_for(&mut self, flaw: &Column) {
        self.explained.add(flaw, None);
        self.reassess();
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
        let is_uncovered = |place: usize| self.cover.outside(&all[place], all, self.explained.contrast()) >= ECHO;
        let is_significant = |place: usize| self.is_significant(place, 1.0) && is_uncovered(place);
        let Some(shorthand) = Shorthand::among(all, is_significant) else { return };
        let cause = self.grown(shorthand.short[0], shorthand.short.clone(), None);
        for &word in shorthand.short.iter().chain(&shorthand.long).chain(&shorthand.unmatched) {
            self.cover.claim(&all[word]);
            self.left[word] = 0.0;
        }
        let pairs = shorthand.short.iter().zip(&shorthand.long);
        let long_forms = pairs.filter(|(short, _)| cause.named.contains(short)).map(|(_, &long)| long).collect();
        self.shorthand = Some(shorthand);
        self.list(Cause { long_forms, ..cause });
    }

    /// Whether this share of a candidate's difference is significant.
    pub(super) fn is_significant(&self, place: usize, share: f32) -> bool {
        let tested = &self.tests.all[place];
        share * tested.z.abs() >= (self.critical_z)(tested.kind)
    }

    /// Whether a candidate is a cause of its own, even after it is examined.
    pub(super) fn stays_separate(&mut self, place: usize) -> bool {
        self.examine(place);
        self.is_separate(place)
    }

    pub(super) fn is_separate(&self, place: usize) -> bool {
        let left = self.left[place];
        left >= SEPARATE || (left >= ECHO && self.is_significant(place, left))
    }

    /// What is left of a candidate, once the text of what is listed is left out too. That takes reading its notes, so it is
    /// done only for those that come near a place.
    pub(super) fn examine(&mut self, place: usize) -> f32 {
        let all = &self.tests.all;
        if self.left[place] > 0.0 && self.examined_at[place] != Some(self.listed.len()) {
            self.examined_at[place] = Some(self.listed.len());
            self.outside[place] = self.cover.outside(&all[place], all, self.explained.contrast());
            self.left[place] = self.left[place].min(self.outside[place]);
        }
        self.left[place]
    }

    /// The parts of a topic that differ its way, and that nothing listed accounts for.
    pub(super) fn words_of(&mut self, topic: usize) -> Vec<usize> {
        let all = &self.tests.all;
        let mut parts = all[topic].parts.clone();
        parts.retain(|&part| all[part].z * all[topic].z > 0.0 && self.left[part] >= ECHO && self.examine(part) >= ECHO);
        parts
    }

    /// A candidate, or the theme that it grows into among the words of the topics that hold it.
    pub(super) fn cause(&mut self, seed: usize, topic: Option<usize>) -> Cause {
        let (all, topics) = (&self.tests.all, self.topics[seed].clone());
        if let Some(topic) = topic {
            self.examine(topic);
        }
        let mut kin = Vec::new();
        for topic in topics {
            let is_close = all[topic].parts.len() <= MOST_WORDS;
            kin.extend(self.words_of(topic).into_iter().map(|word| Kin { word, is_close }));
        }
        kin.sort_unstable_by_key(|kin| (kin.word, !kin.is_close));
        kin.dedup_by_key(|kin| kin.word);
        self.grown(seed, self.grower().coherent(seed, kin), topic)
    }

    fn grower(&self) -> Grower<'_> {
        Grower {
            all: &self.tests.all,
            explained: &self.explained,
            likely: &self.likely,
            weights: self.design.weights(),
            notes: self.notes,
        }
    }

    fn grown(&self, seed: usize, kin: Vec<usize>, topic: Option<usize>) -> Cause {
        let (all, theme) = (&self.tests.all, self.grower().grow(seed, kin));

        let (candidate, z) = if theme.words.len() == 1 {
            (all[seed].candidate.clone(), all[seed].z)
        } else {
            let words = theme.words.iter().map(|&word| Arc::clone(all[word].candidate.property())).collect();
            let candidate = Candidate::from_strengths(AnyOf(words), theme.strengths);
            let z = self.contrasts.z_score(&self.real, candidate.column());
            (candidate, z)
        };
        // The words were picked by looking at the sides, so their z-score cannot be tested as it stands. It counts only up
        // to that of the seed or the topic, which were proposed blind.
        let vouched = topic
            .filter(|_| self.topics_are_blind)
            .map(|topic| (topic, self.left[topic]))
            .into_iter()
            .chain([(seed, self.outside[seed])]);
        let p_values =
            vouched.map(|(blind, left)| self.tests.p_value(all[blind].kind, z.abs().min(left * all[blind].z.abs())));
        let (p_value, counts) =
            (p_values.fold(1.0, f64::min), Counts::of(&candidate.strengths(), self.notes, self.design));
        let difference = candidate.strengths().dot(&self.tests.contrast);
        let importance = importance(z, self.unexplained(&candidate, difference, z, counts), counts);
        Cause { candidate, named: theme.words, topic, long_forms: Vec::new(), z, p_value, importance }
    }

    fn list(&mut self, cause: Cause) {
        let (all, place) = (&self.tests.all, self.listed.len());
        cause.named.iter().for_each(|&word| self.cover.claim(&all[word]));
        self.explained.add(&cause.candidate.strengths(), Some(place));
        self.listed.push(cause);
        for twin in self.twins(place) {
            self.cover.claim(&all[twin]);
            self.left[twin] = 0.0;
        }
        self.reassess();
        // A label misses some notes of its cause. Its echoes stand in for it there, or those notes would take another place.
        for _ in 0..MOST_STAND_INS {
            let is_echo = |&echo: &usize| {
                all[echo].parts.is_empty() && !self.is_separate(echo) && self.is_significant(echo, self.left[echo])
            };
            // What the cover explains is no echo: it does not mark the notes of a cause.
            let echoes = (0..all.len()).filter(|&echo| self.outside[echo] >= SEPARATE).filter(is_echo);
            let Some(echo) = self.best_of(echoes) else { break };
            let owner = self.explained.chief_cause(&all[echo]).map_or(place, |chief| chief.0);
            self.explained.add(&all[echo].strengths(), Some(owner));
            self.left[echo] = 0.0;
            self.reassess();
        }
    }

    fn reassess(&mut self) {
        let left = |(place, tested): (usize, &Tested)| match self.left[place] > 0.0 {
            true => {
                self.unexplained(&tested.candidate, tested.difference, tested.z, tested.counts).min(self.outside[place])
            }
            false => 0.0,
        };
        self.left = self.tests.all.par_iter().enumerate().map(left).collect();
    }

    fn unexplained(&self, candidate: &Candidate, difference: f32, z: f32, counts: Option<Counts>) -> f32 {
        let of_words = counts.filter(|_| !candidate.property().kind().is_structural());
        let beyond_shorthand =
            self.shorthand.as_ref().zip(of_words).map_or(1.0, |(shorthand, counts)| shorthand.left(counts));
        self.explained.left(&candidate.strengths(), difference, z).min(beyond_shorthand)
    }
}
