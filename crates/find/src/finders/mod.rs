//! The built-in finders.

/// Declares a finder with no settings, whose candidates come from `$propose` and are made once for a set of texts.
macro_rules! finder {
    ($(#[$doc:meta])* $finder:ident, $name:literal, $propose:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        #[non_exhaustive]
        pub struct $finder;

        impl $finder {
            /// The finder, which has no settings.
            pub fn new() -> Self {
                Self
            }
        }

        impl noteshift_core::Finder for $finder {
            fn name(&self) -> &str {
                $name
            }

            fn propose(
                &self,
                texts: &noteshift_core::Texts<'_>,
                _embeddings: &noteshift_core::Embeddings,
            ) -> noteshift_core::Result<Vec<noteshift_core::Candidate>> {
                struct Proposed(Vec<noteshift_core::Candidate>);
                Ok(texts.shared(|| Proposed($propose(texts))).0.clone())
            }
        }
    };
}

mod census;
mod chains;
mod dates;
pub(crate) mod formats;
pub(crate) mod length;
pub(crate) mod numbers;
pub(crate) mod passages;
pub(crate) mod sections;
pub(crate) mod templates;
pub(crate) mod terms;
mod themes;
pub(crate) mod times;

use std::sync::Arc;

pub use census::{Census, runs};
pub use formats::Formats;
pub use length::Length;
use noteshift_core::Finder;
pub use numbers::Numbers;
pub use sections::Sections;
pub use templates::Templates;
pub use terms::Terms;
pub use themes::Themes;
pub use times::Times;

const FAMILIES: [&str; 4] = ["terms", "themes", "numbers", "structure"];

/// Each built-in finder, after the name of its family.
fn built_in() -> [(&'static str, Arc<dyn Finder>); 8] {
    let [terms, themes, numbers, structure] = FAMILIES;
    [
        (terms, Arc::new(Terms)),
        (themes, Arc::new(Themes)),
        (structure, Arc::new(Sections)),
        (structure, Arc::new(Templates)),
        (numbers, Arc::new(Numbers)),
        (numbers, Arc::new(Times)),
        (structure, Arc::new(Length)),
        (structure, Arc::new(Formats)),
    ]
}

/// One of each built-in finder.
pub fn default_finders() -> Vec<Arc<dyn Finder>> {
    built_in().map(|(_, finder)| finder).into()
}

/// The [`default_finders`] in named families. The strongest candidate of each family is a statistic of the verdict.
pub fn default_families() -> Vec<(&'static str, Vec<Arc<dyn Finder>>)> {
    let members = |family| built_in().into_iter().filter(move |own| own.0 == family).map(|(_, finder)| finder);
    FAMILIES.map(|family| (family, members(family).collect())).into()
}
