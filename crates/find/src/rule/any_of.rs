//! The property of having any of a few others.

use std::sync::Arc;

use noteshift_core::{About, FindingKind, Property, Quote, Reading, SavedRule, Texts};
use serde_json::{Value, json};

pub(crate) struct AnyOf(pub(crate) Vec<Arc<dyn Property>>);

impl AnyOf {
    pub(super) const TYPE: &str = "any_of";

    fn labels(&self) -> Vec<String> {
        self.0.iter().map(|part| part.label().to_string()).collect()
    }
}

impl Property for AnyOf {
    fn kind(&self) -> FindingKind {
        FindingKind::Theme
    }

    fn about(&self) -> About {
        self.0.first().map_or(About::Content, Property::about)
    }

    fn label(&self) -> Quote {
        self.labels().join(", ").into()
    }

    fn definition(&self) -> Quote {
        if self.0.iter().all(|part| part.kind() == FindingKind::Term) {
            return format!("The note says any of “{}”, in any letter case.", self.labels().join("”, “")).into();
        }
        let each: Vec<String> = self.0.iter().map(|part| part.definition().to_string()).collect();
        format!("Any of these holds. {}", each.join(" ")).into()
    }

    fn rule(&self) -> Option<SavedRule> {
        let rules: Vec<Value> = self.0.iter().map(|part| Some(part.rule()?.json().clone())).collect::<Option<_>>()?;
        Some(json!({"version": super::VERSION, "type": Self::TYPE, "rules": rules}).into())
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        let present: Vec<Reading> =
            self.0.iter().map(|part| part.read(texts, row)).filter(|part| part.strength > 0.0).collect();
        let has_any = !present.is_empty();
        Reading::new(
            Some(f64::from(has_any)),
            f32::from(has_any),
            present.into_iter().flat_map(|part| part.spans).collect(),
        )
    }
}
