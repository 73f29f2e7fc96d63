//! Several tests as one.

use noteshift_core::{Detection, Detector, Error, Pool, Progress, Result, Statistic};

/// Finds a shift if any of its detectors does, at an equal share of the significance level (Bonferroni).
///
/// Its statistics are theirs. One that gives none is listed under its name, with its p-value as the value.
pub struct AnyOf {
    name: String,
    detectors: Vec<Box<dyn Detector>>,
}

impl AnyOf {
    /// One detector, as it is alone.
    pub fn new(first: impl Detector + 'static) -> Self {
        Self { name: first.name().to_owned(), detectors: vec![Box::new(first)] }
    }

    /// Adds another.
    #[must_use]
    pub fn or(mut self, detector: impl Detector + 'static) -> Self {
        self.name += &format!(" or {}", detector.name());
        self.detectors.push(Box::new(detector));
        self
    }
}

impl Detector for AnyOf {
    fn name(&self) -> &str {
        &self.name
    }

    fn honours_strata(&self) -> bool {
        self.detectors.iter().all(|detector| detector.honours_strata())
    }

    fn detect(&self, pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Detection> {
        let run = |detector: &dyn Detector| {
            Error::check_cancelled(progress)?;
            let mut detection = detector.detect(pool, seed, progress)?;
            let (name, p_value) = (detector.name(), detection.p_value);
            if !(0.0..=1.0).contains(&p_value) {
                return Err(Error::contract("detector", Some(name), format!("gave the p-value {p_value}")));
            }
            if detection.statistics.is_empty() && self.detectors.len() > 1 {
                detection.statistics.push(Statistic::new(name, p_value, p_value));
            }
            Ok(detection)
        };
        Ok(shared(self.detectors.iter().map(|detector| run(detector)).collect::<Result<_>>()?))
    }
}

/// The outcome of tests that share the significance level equally.
fn shared(detections: Vec<Detection>) -> Detection {
    let least = |of: fn(&Detection) -> f64| {
        detections.iter().map(|detection| of(detection) * detections.len() as f64).fold(1.0, f64::min)
    };
    let mut all = Detection::new(least(|detection| detection.p_value));
    all.smallest_possible_p_value = least(|detection| detection.smallest_possible_p_value);
    all.statistics = detections.into_iter().flat_map(|detection| detection.statistics).collect();
    all
}

impl std::fmt::Debug for AnyOf {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("AnyOf").field(&self.name).finish()
    }
}
