//! How many notes one patient can have.

/// Patients come in numbers: this many at least, and one for every so many texts. Templates are few.
const FEWEST_PATIENTS: usize = 10;
const TEXTS_FOR_A_PATIENT: usize = 100;
/// A passage in this many times the notes of those patients is a template.
const TEMPLATE_FACTOR: usize = 3;
/// However many notes patients have, so few do not make a template, and more than so many do.
pub(super) const NEVER_A_TEMPLATE: usize = 4;
pub(super) const ALWAYS_A_TEMPLATE: usize = 50;

/// A number of notes that many patients reach, from the sizes of families among `texts` different texts.
pub(super) fn usual_notes(sizes: impl IntoIterator<Item = usize>, texts: usize) -> usize {
    let mut sizes = Vec::from_iter(sizes);
    sizes.sort_unstable_by(|x, y| y.cmp(x));
    sizes.get(FEWEST_PATIENTS.max(texts / TEXTS_FOR_A_PATIENT) - 1).copied().unwrap_or(0)
}

/// The most notes that are taken for one patient's.
pub(super) fn most_notes(usual: usize) -> usize {
    (TEMPLATE_FACTOR * usual).clamp(NEVER_A_TEMPLATE, ALWAYS_A_TEMPLATE)
}
