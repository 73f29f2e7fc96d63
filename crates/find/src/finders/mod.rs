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

mod chains;
mod dates;
pub(crate) mod formats;
pub(crate) mod length;
pub(crate) mod numbers;
pub(crate) mod passages;
pub(crate) mod sections;
mod templates;
pub(crate) mod terms;
mod themes;
pub(crate) mod times;

use std::sync::Arc;

pub use formats::Formats;
pub use length::Length;
use noteshift_core::Finder;
pub use numbers::Numbers;
pub use sections::Sections;
pub use templates::Templates;
pub use terms::Terms;
pub use themes::Themes;
pub use times::Times;

/// One of each built-in finder.
pub fn default_finders() -> Vec<Arc<dyn Finder>> {
    vec![
        Arc::new(Terms),
        Arc::new(Themes),
        Arc::new(Sections),
        Arc::new(Templates),
        Arc::new(Numbers),
        Arc::new(Times),
        Arc::new(Length),
        Arc::new(Formats),
    ]
}
