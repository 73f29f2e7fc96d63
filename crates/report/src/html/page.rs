//! The parts that every page has.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use noteshift_core::{EncoderInfo, Size, Tally, Verdict};

use super::{Html, charts};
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
}

/// A set's name and counts. A count that is masked is 0.
pub(super) fn source(tally: &Tally) -> Markup {
    html! {
        @if let Some(name) = &tally.name { strong { (plain::line(name)) } " " }
        @if tally.notes > 0 { span { (wording::tally(tally)) } }
    }
}

pub(super) fn warnings(warnings: &[String]) -> Markup {
    html! {
        @if !warnings.is_empty() {
            section #warnings .notice {
                strong { (wording::count(warnings.len(), "warning")) }
                ul { @for warning in warnings { li { (plain::line(warning)) } } }
            }
        }
    }
}

/// The encoder's rows, then `others`.
pub(super) fn settings(encoder: &EncoderInfo, others: &[(&str, String)]) -> Markup {
    html! {
        section #settings {
            h2 { "Settings" }
            dl {
                dt { "Encoder" } dd { (plain::line(encoder.name())) }
                @for (name, value) in encoder.settings() { dt .minor { (plain::line(name)) } dd { (plain::line(value)) } }
                @for (name, value) in others { dt { (name) } dd { (plain::line(value)) } }
            }
        }
    }
}

/// The top of a page.
pub(super) struct Headline<'a> {
    pub(super) words: &'a str,
    pub(super) verdict: Verdict,
    pub(super) p_value: f64,
    pub(super) alpha: f64,
    pub(super) size: Size,
    pub(super) size_in_words: Option<String>,
    /// What was compared.
    pub(super) sides: &'a str,
    /// What ends the sentence "If …".
    pub(super) chance: &'a str,
}

impl Headline<'_> {
    /// The verdict and size, with what they do and do not mean.
    pub(super) fn markup(&self) -> Markup {
        let Self { verdict, alpha, .. } = *self;
        let p = wording::p_value(self.p_value);
        html! {
            p .brand { "noteshift report" }
            h1 #verdict {
                (self.words)
                @if verdict != Verdict::TooFewNotes { " " span .p.found[verdict == Verdict::Shifted] { "p = " (p) } }
                @if let Some(size) = &self.size_in_words { " " span .size { (size) } }
            }
            @if verdict == Verdict::Shifted && self.size_in_words.is_some() { (charts::size(self.size)) }
            p .muted {
                @if let Some(sentence) = wording::about_size(verdict, self.size, self.sides) { (sentence) " " }
                @match verdict {
                    Verdict::Shifted => {
                        "If " (self.chance) ", a difference this large would have a chance of at most " (p) "."
                    }
                    Verdict::TooFewNotes => { "There are too few independent notes for a test at the level " (alpha) "." }
                    _ => { "The test at the level " (alpha) " found no difference, which does not prove that there is none." }
                }
            }
        }
    }
}
