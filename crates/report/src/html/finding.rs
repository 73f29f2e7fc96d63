//! A finding's words: its label, definition and evidence.

use maud::{Markup, html};
use noteshift_core::{Evidence, Figures, Finding, FindingKind};

use crate::{plain, wording};

const LONGEST_DEFINITION_IN_VIEW: usize = 200;

/// The label, and whether it is new or gone.
pub(super) fn label(finding: &Finding) -> Markup {
    html! {
        (wording::title(&finding.figures()))
        @if let Some(novelty) = finding.novelty { " " span .tag.solid { (novelty) } }
    }
}

/// The label, over a line of tags that ends with `direction` and the p-value.
pub(super) fn title(finding: &Finding, direction: Markup) -> Markup {
    html! {
        h3 { (label(finding)) }
        p .tags { span .tag { (finding.about) } " " (direction) " · p\u{a0}=\u{a0}" (wording::p_value(finding.p_value)) }
    }
}

/// One line, with the rest folded. It has no bars and no interval, so that it cannot pass for a finding.
pub(super) fn lead(lead: &Finding, compared: &str, more: Markup) -> Markup {
    html! {
        article .lead {
            details {
                summary {
                    span .tag.unconfirmed { "unconfirmed" } " " (label(lead)) " "
                    span .values { (wording::from_to(&lead.figures())) } (compared)
                    " · p\u{a0}=\u{a0}" (wording::p_value(lead.p_value))
                }
                (grounds(lead)) (more)
            }
        }
    }
}

/// What a reader needs to check the finding. One piece of evidence is in view, and the rest folded.
pub(super) fn grounds(finding: &Finding) -> Markup {
    // A length, or a blank note, has nothing to point at.
    let shows = |evidence: &&Evidence| finding.kind != FindingKind::Length && !evidence.text.trim().is_empty();
    let evidence: Vec<&Evidence> = finding.evidence.iter().filter(shows).collect();
    let (first, rest) = evidence.split_at(evidence.len().min(1));
    let definition = plain::line(&finding.definition);
    let is_long = definition.chars().count() > LONGEST_DEFINITION_IN_VIEW;
    let folded = [(is_long, "definition".to_owned()), (!rest.is_empty(), wording::count(rest.len(), "more example"))];
    let folded: Vec<String> = folded.into_iter().filter_map(|(is_there, name)| is_there.then_some(name)).collect();
    html! {
        div .grounds {
            @if !is_long { p .muted { (definition) } }
            @if let Some(plain) = wording::unadjusted(finding) { p .under { (plain) } }
            (under(wording::PARTS, &finding.parts))
            (under(wording::RELATED, &finding.related))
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

/// Each with its own figures.
fn under(heading: &str, all: &[Figures]) -> Markup {
    html! {
        @if !all.is_empty() {
            p .under {
                span .muted { (heading) ":" }
                @for figures in all {
                    " " span .figures { (wording::title(figures)) " " span .values { (wording::from_to(figures)) } }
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
