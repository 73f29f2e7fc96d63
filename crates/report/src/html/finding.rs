//! A finding's words: its label, definition and evidence.

use maud::{Markup, html};
use noteshift_core::{Evidence, Finding, FindingKind};

use super::Html;
use crate::{plain, wording};

const LONGEST_DEFINITION_IN_VIEW: usize = 160;
const MOST_WORDS_OF_A_SHARED_PHRASE: usize = 5;

impl Html {
    pub(super) fn label(self, finding: &Finding) -> Markup {
        html! {
            @if self.for_sharing && quotes_a_passage(finding) { em { "A passage (wording left out)" } }
            @else { (plain::line(&finding.label)) }
        }
    }

    /// The label, over a line of tags that ends with `direction` and the p-value.
    pub(super) fn title(self, finding: &Finding, direction: Markup) -> Markup {
        html! {
            h3 { (self.label(finding)) }
            p .tags {
                span .tag { (finding.kind) } " "
                @if !finding.confirmed { span .tag.unconfirmed { "unconfirmed" } " " }
                (direction) " · p\u{a0}=\u{a0}" (wording::p_value(finding.p_value))
            }
        }
    }

    /// What a reader needs to check the finding. One piece of evidence is in view, and the rest folded.
    pub(super) fn grounds(self, finding: &Finding) -> Markup {
        if self.for_sharing {
            return html! {};
        }
        // A length has nothing to point at.
        let evidence = if finding.kind == FindingKind::Length { &[][..] } else { &finding.evidence };
        let (first, rest) = evidence.split_at(evidence.len().min(1));
        let definition = plain::line(&finding.definition);
        let is_long = definition.chars().count() > LONGEST_DEFINITION_IN_VIEW;
        let folded =
            [(is_long, "definition".to_owned()), (!rest.is_empty(), wording::count(rest.len(), "more example"))];
        let folded: Vec<String> = folded.into_iter().filter_map(|(is_there, name)| is_there.then_some(name)).collect();
        let merged: Vec<String> = finding.merged.iter().map(|label| plain::head(&plain::line(label), 60)).collect();
        html! {
            div .grounds {
                @if !is_long { p .muted { (definition) } }
                @if !merged.is_empty() { p .muted { "Goes with: " (merged.join("; ")) } }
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

/// Whether a label holds more of a note than a short phrase. Any kind that is not known to be safe is taken to.
fn quotes_a_passage(finding: &Finding) -> bool {
    match finding.kind {
        FindingKind::Number | FindingKind::Length | FindingKind::Format | FindingKind::Redaction => false,
        FindingKind::Term | FindingKind::Theme | FindingKind::Section | FindingKind::Other => {
            finding.label.split(',').any(|phrase| phrase.split_whitespace().count() > MOST_WORDS_OF_A_SHARED_PHRASE)
        }
        _ => true,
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
