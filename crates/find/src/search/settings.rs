//! Everything that steers which findings are listed. Only [`LOUD`] bears on a p-value.

/// A theme is any of at most this many words.
pub(super) const MOST_WORDS: usize = 5;
/// A word joins a theme when it adds this share to the theme's importance.
pub(super) const LEAST_GAIN: f32 = 0.03;
/// Unless it is a near-synonym, it must also go with the first word among the notes of one side, by this correlation.
pub(super) const COMPANY: f32 = 0.12;
/// What differs by a smaller |z| is never shown.
pub(super) const WEAKEST_Z: f32 = 1.0;
/// What is named in a label has this |z|, or a likely |z| of [`WEAKEST_Z`].
pub(super) const NAMED_Z: f32 = 2.0;
/// A candidate is an echo of the listed findings when they leave less than this share of its difference unexplained.
pub(super) const ECHO: f32 = 0.5;
/// With this share left it is a cause of its own. Between the two, what is left must be significant by itself.
pub(super) const SEPARATE: f32 = 0.8;
/// The most echoes that stand in for a finding in the notes that its label misses.
pub(super) const MOST_STAND_INS: usize = 3;
/// An echo stands under a finding that explains this share of its difference.
pub(super) const RELATED: f32 = 0.2;
/// The most echoes that stand under a finding.
pub(super) const MOST_RELATED: usize = 8;
/// The most places for flaws of the feed.
pub(super) const MOST_FLAWS: usize = 4;
/// The most places for formats, when the content changed too.
pub(super) const MOST_FORMATS: usize = 2;
/// The last leads go to what is in [`ARRIVAL`] of one side's notes and in none of the other's.
pub(super) const MOST_ARRIVALS: usize = 3;
pub(super) const ARRIVAL: f32 = 0.015;
/// Half of each difference is taken at face value when the largest |z| is this.
pub(super) const PLAIN_Z: f32 = 10.0;
/// In the order of the list, what is new or gone is this many times as important.
pub(super) const NOVELTY: f32 = 2.0;
/// If anything has this correlation with the side, a topic no longer vouches for its theme.
pub(super) const LOUD: f32 = 0.5;
