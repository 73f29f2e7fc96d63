//! A finding's words: its label, definition and evidence.

use maud::{Markup, html};
use noteshift_core::{Evidence, Finding, Kind};

use super::Html;
use crate::{plain, wording};

const LONGEST_DEFINITION_IN_VIEW: usize = 160;

impl Html {
    /// Whether to leave out the finding's own words. A template's are a passage from the notes.
    fn hides(self, finding: &Finding) -> bool {
        self.for_sharing && finding.kind == Kind::Template
    }

    /// The label, over a line of tags that ends with `direction` and the p-value.
    pub(super) fn title(self, finding: &Finding, direction: Markup) -> Markup {
        html! {
            h3 {
                @if self.hides(finding) { em { "A repeated passage (wording left out)" } }
                @else { (plain::line(&finding.label)) }
            }
            p .tags {
                span .tag { (finding.kind) } " "
                @if !finding.confirmed { span .tag.unconfirmed { "unconfirmed" } " " }
                (direction) " · p\u{a0}=\u{a0}" (wording::p_value(finding.p_value))
            }
        }
    }

    /// What a reader needs to check the finding. One piece of evidence is in view, and the rest folded.
    pub(super) fn grounds(self, finding: &Finding) -> Markup {
        if self.hides(finding) {
            return html! {};
        }
        let evidence = if self.for_sharing { &[][..] } else { &finding.evidence };
        let (first, rest) = evidence.split_at(evidence.len().min(1));
        let definition = plain::line(&finding.definition);
        let is_long = definition.chars().count() > LONGEST_DEFINITION_IN_VIEW;
        let folded =
            [(is_long, "definition".to_owned()), (!rest.is_empty(), wording::count(rest.len(), "more example"))];
        let folded: Vec<String> = folded.into_iter().filter_map(|(is_there, name)| is_there.then_some(name)).collect();
        let merged: Vec<String> = finding.merged.iter().map(|label| plain::head(&plain::line(label), 60)).collect();
        html! {
            div .grounds {
                p .muted {
                    @if !is_long { (definition) " " }
                    @if !merged.is_empty() { "Goes with: " (merged.join("; ")) }
                }
                @for evidence in first { (quote(evidence)) }
                @if !folded.is_empty() {
                    details {
                        summary { (folded.join(" and ")) }
                        @if is_long { p .muted { (definition) } }
                        @for evidence in rest { (quote(evidence)) }
                    }
                }
            }
        }
    }
}

fn quote(evidence: &Evidence) -> Markup {
    html! {
        blockquote {
            @if evidence.span.start() > evidence.before.len() { "…" }
            (plain::inline(&evidence.before))
            mark { (plain::head(&plain::inline(&evidence.text), 300)) }
            (plain::inline(&evidence.after)) " "
            cite { "note " (plain::line(&evidence.id)) }
        }
    }
}
