//! The parts that every page has.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use noteshift_core::{EncoderInfo, Tally, Verdict};

use super::Html;
use crate::{plain, wording};

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/// A whole file. `title` is already safe.
pub(crate) fn document(title: &str, body: Markup, version: &str, caution: &str) -> String {
    let document = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                // Without an icon of its own, a browser asks the server for one.
                link rel="icon" href="data:,";
                title { (title) " · noteshift" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                main { (body) }
                footer { "Made by noteshift " (plain::line(version)) ". " (caution) }
            }
        }
    };
    document.into_string()
}

impl Html {
    pub(super) fn page(self, headline: &str, version: &str, body: Markup) -> String {
        let caution = if self.for_sharing { "" } else { "This report quotes notes: keep it as private as they are." };
        document(headline, body, version, caution)
    }

    pub(super) fn sharing_notice(self) -> Markup {
        html! {
            @if self.for_sharing {
                p #sharing .notice {
                    strong { "Made for sharing. " }
                    "Note passages, ids and file paths are left out, and so is whatever may quote them. Labels remain, "
                    "and their words and short phrases come from the notes: read them before you pass this on."
                }
            }
        }
    }

    /// A set's name and counts.
    pub(super) fn source(self, tally: &Tally) -> Markup {
        html! {
            @if let Some(name) = tally.name.as_ref().filter(|_| !self.for_sharing) {
                strong { (plain::line(name)) } " "
            }
            span { (wording::tally(tally)) }
        }
    }

    pub(super) fn warnings(self, warnings: &[String]) -> Markup {
        html! {
            @if !warnings.is_empty() {
                section #warnings .notice {
                    strong { (wording::count(warnings.len(), "warning")) }
                    @if self.for_sharing {
                        ", shown in the full report."
                    } @else {
                        ul { @for warning in warnings { li { (plain::line(warning)) } } }
                    }
                }
            }
        }
    }

    /// The encoder's rows, then `others`.
    pub(super) fn settings(self, encoder: &EncoderInfo, others: &[(&str, String)]) -> Markup {
        // A model in a folder is named by its path.
        let shown = |value: &str| match value.rsplit(['/', '\\']).find(|part| !part.is_empty()) {
            Some(last) if self.for_sharing => plain::line(last),
            _ => plain::line(value),
        };
        html! {
            section #settings {
                h2 { "Settings" }
                dl {
                    dt { "Encoder" } dd { (shown(encoder.name())) }
                    @for (name, value) in encoder.settings() { dt .minor { (plain::line(name)) } dd { (shown(value)) } }
                    @for (name, value) in others { dt { (name) } dd { (plain::line(value)) } }
                }
            }
        }
    }
}

/// The verdict, with what it does and does not mean. `chance` ends the sentence "If …".
pub(super) fn verdict(headline: &str, verdict: Verdict, p_value: f64, alpha: f64, chance: &str) -> Markup {
    let p = wording::p_value(p_value);
    html! {
        p .brand { "noteshift report" }
        h1 #verdict {
            (headline)
            @if verdict != Verdict::TooFewNotes { " " span .p.found[verdict == Verdict::Shifted] { "p = " (p) } }
        }
        p .muted {
            @match verdict {
                Verdict::Shifted => {
                    "If " (chance) ", a difference this large would have a chance of at most " (p) "."
                }
                Verdict::TooFewNotes => { "There are too few independent notes for a test at the level " (alpha) "." }
                _ => { "The test at the level " (alpha) " found no difference. That does not prove that there is none." }
            }
        }
    }
}
