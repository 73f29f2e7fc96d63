//! Units of measure, so that one quantity in two units is one quantity.

use noteshift_text::Key;

use crate::finders::times::days_in;

/// What a unit measures, its size in the first unit of that kind, and its names.
const UNITS: [(&str, f64, &[&str]); 12] = [
    ("mass", 1.0, &["g", "gm", "gram", "grams"]),
    ("mass", 1e3, &["kg", "kgs", "kilos", "kilograms"]),
    ("mass", 1e-3, &["mg", "milligrams"]),
    ("mass", 1e-6, &["mcg", "ug", "µg", "μg", "micrograms"]),
    ("mass", 453.592_37, &["lb", "lbs", "pound", "pounds"]),
    ("length", 1.0, &["cm", "centimeters", "centimetres"]),
    ("length", 0.1, &["mm", "millimeters", "millimetres"]),
    ("length", 100.0, &["m", "meters", "metres"]),
    ("length", 2.54, &["in", "inch", "inches"]),
    ("volume", 1.0, &["ml", "cc"]),
    ("volume", 100.0, &["dl"]),
    ("volume", 1e3, &["l", "liter", "liters", "litre", "litres"]),
];
const OF_TEMPERATURE: [&str; 6] = ["t", "temp", "temperature", "tmax", "fever", "febrile"];

#[derive(Clone, Copy)]
pub(super) struct Unit {
    /// Equal for units that convert into each other.
    pub(super) kind: Key,
    size: f64,
    zero: f64,
}

impl Unit {
    /// The unit with a name in lower case. One such as "mmol/l" is known, but converts into no other.
    pub(super) fn named(name: &str) -> Option<Self> {
        let plain = |kind: Key, size: f64| Self { kind, size, zero: 0.0 };
        if let Some((above, below)) = name.split_once('/') {
            return Some(match (Self::named(above), Self::named(below)) {
                (Some(above), Some(below)) => plain(above.kind.then(below.kind), above.size / below.size),
                _ => plain(Key::of(name), 1.0),
            });
        }
        match name {
            "°c" => Some(plain(Key::of("temperature"), 1.0)),
            "°f" => Some(Self { kind: Key::of("temperature"), size: 5.0 / 9.0, zero: 32.0 }),
            _ => (UNITS.iter().find(|unit| unit.2.contains(&name)).map(|&(kind, size, _)| plain(Key::of(kind), size)))
                .or_else(|| Some(plain(Key::of("time"), days_in(name)?))),
        }
    }

    pub(super) fn to_base(self, value: f64) -> f64 {
        (value - self.zero) * self.size
    }

    pub(super) fn of_base(self, value: f64) -> f64 {
        // Rounded, so that a value comes back to its own unit exactly.
        ((value / self.size + self.zero) * 1e6).round() / 1e6
    }
}

/// The name of the unit of `value`, which stands between `name` and the text `after`.
pub(super) fn written(name: &str, value: f64, after: &str) -> Option<String> {
    let after = after.trim_start_matches([' ', '\u{a0}']);
    let length = after.find(|next: char| !next.is_alphabetic() && next != '/').unwrap_or(after.len());
    let unit = after[..length].trim_end_matches('/').to_lowercase();
    let is_temperature = after.starts_with(['°', 'º', '℃', '℉'])
        || matches!(&*unit, "c" | "f" | "celsius" | "fahrenheit")
        || OF_TEMPERATURE.iter().any(|word| name.eq_ignore_ascii_case(word));
    // A body's temperature shows its scale, written or not.
    match value {
        30.0..=45.0 if is_temperature && unit != "f" => return Some("°c".to_owned()),
        86.0..=115.0 if is_temperature => return Some("°f".to_owned()),
        _ => {}
    }
    let is_preposition =
        unit == "in" && after[length..].strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_lowercase));
    (!is_preposition && !unit.starts_with('/') && Unit::named(&unit).is_some()).then_some(unit)
}
