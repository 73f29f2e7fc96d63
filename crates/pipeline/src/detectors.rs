//! The tests behind a verdict.

use std::sync::Arc;

use noteshift_core::{Detector, Error, Finder, Result};
use noteshift_detect::{AnyOf, Combined, Permutations};
use noteshift_find::default_families;

/// What the caller chose. The default test is built for each use, since a stricter level needs more permutations.
#[derive(Default)]
pub(crate) struct Detectors {
    pub(crate) first: Option<Arc<dyn Detector>>,
    pub(crate) added: Vec<Arc<dyn Detector>>,
    pub(crate) added_finders: Vec<Arc<dyn Finder>>,
}

impl Detectors {
    pub(crate) fn with(&self, permutations: Permutations) -> AnyOf {
        let first = self.first.clone().unwrap_or_else(|| Arc::new(self.combined(permutations)));
        self.added.iter().cloned().fold(AnyOf::new(first), AnyOf::or)
    }

    fn combined(&self, permutations: Permutations) -> Combined {
        let mmd = Combined::new().with_permutations(permutations);
        let built_in =
            default_families().into_iter().fold(mmd, |test, (name, finders)| test.with_strongest(name, finders));
        self.added_finders
            .iter()
            .fold(built_in, |test, finder| test.with_strongest(finder.name(), vec![finder.clone()]))
    }

    /// Refuses a detector that would give an unadjusted p-value for an adjusted one.
    pub(crate) fn check_strata(&self) -> Result<()> {
        let Some(detector) = self.first.iter().chain(&self.added).find(|own| !own.honours_strata()) else {
            return Ok(());
        };
        let problem = "does not honour strata, so it cannot compare like with like or within segments";
        Err(Error::contract("detector", Some(detector.name()), problem))
    }
}
