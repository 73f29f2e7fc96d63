//! Everything that steers which findings are listed. None of it bears on whether a p-value holds.

/// A theme is any of at most this many words.
pub(super) const MOST_WORDS: usize = 5;
/// A word joins a theme when it adds this share to the theme's importance.
pub(super) const LEAST_GAIN: f32 = 0.03;
/// What is new or gone is this much more important than its likelihood ratio says, once twice the log of that has passed
/// the second number. Below it, many rare words are on one side by chance.
pub(super) const NOVELTY: f32 = 2.0;
pub(super) const SURELY_NOVEL: f32 = 30.0;
/// What differs by a smaller |z| is never named.
pub(super) const WEAKEST_Z: f32 = 2.0;
/// A candidate is an echo of the listed findings when they leave less than this share of its difference unexplained.
pub(super) const ECHO: f32 = 0.5;
/// With this share left it is a cause of its own. Between the two, what is left must be significant by itself.
pub(super) const SEPARATE: f32 = 0.8;
/// The most echoes that stand under a finding.
pub(super) const MOST_RELATED: usize = 8;
/// The most places for flaws of the feed.
pub(super) const MOST_FLAWS: usize = 4;
/// The most places for formats, when the content changed too.
pub(super) const MOST_FORMATS: usize = 2;

pub(crate) fn knob(name: &str, default: f32) -> f32 {
    static KNOBS: std::sync::LazyLock<Vec<(String, f32)>> = std::sync::LazyLock::new(|| {
        std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?))).collect()
    });
    KNOBS.iter().find(|k| k.0 == name).map_or(default, |k| k.1)
}
