//! Why a shift could not be induced.

/// Why a shift could not be induced. No variant holds a cell's value, which could be note text.
///
/// From a stage trait's error, [`noteshift_core::Error::downcast_ref`] recovers this type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// A stratum has too few distinct notes.
    #[error(
        "the shift {shift} in `{feature}` needs {needed} distinct notes {stratum}, and there are {available}; \
         choose smaller sides, fewer held-out notes or another shift"
    )]
    #[non_exhaustive]
    TooFewNotes { feature: String, shift: String, stratum: String, needed: usize, available: usize },
    /// A stratum has enough notes, but their groups or texts are needed elsewhere in the draw.
    #[error(
        "the shift {shift} in `{feature}` needs {needed} notes {stratum}, and only {available} can be drawn without a \
         group or a note in two of A, B and the held-out notes; choose smaller sides or fewer held-out notes"
    )]
    #[non_exhaustive]
    TooFewGroups { feature: String, shift: String, stratum: String, needed: usize, available: usize },
    /// A cell cannot be read as a value. `row` counts from 1.
    #[error(
        "`{feature}` in record {row} is not a number, true or false, yes or no, or empty; write numbers with a decimal \
         point and no other marks, or name one category as `{feature}=VALUE`"
    )]
    #[non_exhaustive]
    Value { feature: String, row: usize },
    /// The notes do not differ in the feature. `notes` is how many have a value.
    #[error(
        "`{feature}` cannot shift, because it has no two different values ({notes} notes have one); check its \
         spelling, and write `COLUMN~VALUE` if the cells are lists or an empty one means no"
    )]
    #[non_exhaustive]
    Constant { feature: String, notes: usize },
    /// Prevalences were asked of a feature that is not 0 or 1.
    #[error("`{feature}` has values other than 0 and 1, so it has no prevalence; shift it by a temperature, as in T=3")]
    #[non_exhaustive]
    NotBinary { feature: String },
}

impl From<Error> for noteshift_core::Error {
    fn from(error: Error) -> Self {
        Self::stage(error)
    }
}
