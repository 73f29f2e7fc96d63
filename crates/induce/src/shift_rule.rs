//! How a feature differs between the sides.

use std::fmt;
use std::str::FromStr;

use noteshift_core::{Error, Result};

/// How a feature is made to differ between the sides. As text it is `0.9 v 0.1`, `T = 3`, `printed T = 3` or `none`,
/// with or without the spaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShiftRule(pub(crate) Rule);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    None,
    Prevalences(f64, f64),
    Temperature(f64),
    PrintedTemperature(f64),
}

impl ShiftRule {
    /// No shift: both sides are drawn uniformly.
    pub const NONE: Self = Self(Rule::None);

    /// SIReNs's shifts of a binary feature: 0.9 v 0.1, 0.6 v 0.4 and 0.3 v 0.
    pub const BINARY: &[Self] =
        &[Self(Rule::Prevalences(0.9, 0.1)), Self(Rule::Prevalences(0.6, 0.4)), Self(Rule::Prevalences(0.3, 0.0))];

    /// SIReNs's shifts of a continuous feature: the temperatures 0.8, 1, 3 and 5.
    pub const CONTINUOUS: &[Self] = &[
        Self(Rule::Temperature(0.8)),
        Self(Rule::Temperature(1.0)),
        Self(Rule::Temperature(3.0)),
        Self(Rule::Temperature(5.0)),
    ];

    /// These shares of A and of B have a binary feature, to the nearest note.
    pub fn prevalences(a: f64, b: f64) -> Result<Self> {
        if [a, b].iter().all(|share| (0.0..=1.0).contains(share)) {
            return Ok(Self(Rule::Prevalences(a, b)));
        }
        Err(Error::setting("shift", format!("needs prevalences from 0 to 1, not {a} and {b}")))
    }

    /// A is drawn with the weight exp(T · i / N) for the note of rank i among N, and B uniformly from the rest. The
    /// shift grows with T, as the paper's results do.
    pub fn temperature(temperature: f64) -> Result<Self> {
        Ok(Self(Rule::Temperature(checked(temperature)?)))
    }

    /// The same with the weight that the paper prints, exp(i / T). Unless T is near N, A is just the top notes.
    pub fn printed_temperature(temperature: f64) -> Result<Self> {
        Ok(Self(Rule::PrintedTemperature(checked(temperature)?)))
    }

    /// Whether the change is meant for a binary feature, or else for a continuous one. No shift suits both.
    pub fn suits(self, is_binary: bool) -> bool {
        self == Self::NONE || matches!(self.0, Rule::Prevalences(..)) == is_binary
    }

    /// The log of the weight with which a note joins A, where `level` is its rank's share of `count`.
    pub(crate) fn log_weight(self, level: f64, count: usize) -> f64 {
        match self.0 {
            Rule::Temperature(temperature) => temperature * level,
            Rule::PrintedTemperature(temperature) => level * count as f64 / temperature,
            Rule::None | Rule::Prevalences(..) => 0.0,
        }
    }

    /// Whether it is B that has more of the feature.
    pub(crate) fn is_reversed(self) -> bool {
        matches!(self.0, Rule::Prevalences(a, b) if a < b)
    }

    /// The change in a sentence, unless it changes nothing.
    pub(crate) fn describe(self, feature: &str) -> Option<String> {
        match self.0 {
            Rule::None => None,
            Rule::Prevalences(a, b) => (a != b).then(|| {
                let (more, a, b) = (if a > b { "More" } else { "Fewer" }, 100.0 * a, 100.0 * b);
                format!("{more} cases have {feature} in set A than in set B ({a:.0}% against {b:.0}%).")
            }),
            _ => Some(format!("Cases in set A tend to have a higher {feature} than cases in set B.")),
        }
    }
}

fn checked(temperature: f64) -> Result<f64> {
    if (1e-9..=1e9).contains(&temperature) {
        return Ok(temperature);
    }
    Err(Error::setting("shift", format!("needs a temperature from 1e-9 to 1e9, not {temperature}")))
}

impl fmt::Display for ShiftRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Rule::None => f.write_str("none"),
            Rule::Prevalences(a, b) => write!(f, "{a} v {b}"),
            Rule::Temperature(temperature) => write!(f, "T = {temperature}"),
            Rule::PrintedTemperature(temperature) => write!(f, "printed T = {temperature}"),
        }
    }
}

impl FromStr for ShiftRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown =
            || Error::setting("shift", format!("must be like 0.9v0.1, T=3, printed-T=3 or none, not `{text}`"));
        let number = |number: &str| number.parse().map_err(|_| unknown());
        let compact = text.to_lowercase().replace(char::is_whitespace, "");
        match compact.split_once(['=', 'v']) {
            None if compact == "none" => Ok(Self::NONE),
            Some(("t", temperature)) => Self::temperature(number(temperature)?),
            Some(("printedt" | "printed-t", temperature)) => Self::printed_temperature(number(temperature)?),
            Some((a, b)) if compact.contains('v') => Self::prevalences(number(a)?, number(b)?),
            _ => Err(unknown()),
        }
    }
}
