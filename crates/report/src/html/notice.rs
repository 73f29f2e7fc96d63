//! What a page for sharing says of itself.

use maud::{Markup, html};
use noteshift_core::About;

use crate::share::{FEWEST_PATIENTS, Withheld};
use crate::{plain, wording};

pub(super) fn sharing(withheld: &Withheld) -> Markup {
    let about = |about: About| {
        let findings = withheld.findings.iter().filter(|&&own| own == about).count();
        (findings > 0).then(|| format!("{} about the {about}", wording::count(findings, "confirmed finding")))
    };
    let warnings = (withheld.warnings > 0).then(|| wording::count(withheld.warnings, "warning"));
    let segments = (withheld.segments > 0).then(|| wording::count(withheld.segments, "small segment"));
    let unmatched = withheld.has_unmatched.then(|| "how many notes have no like on the other side".to_owned());
    let findings = [About::Feed, About::Content, About::Writing].into_iter().filter_map(about);
    let left_out: Vec<String> = findings.chain(segments).chain(unmatched).chain(warnings).collect();
    let counted = if withheld.knows_patients { "patients" } else { "notes" };
    html! {
        section #sharing .notice {
            p {
                strong { "Made for sharing. " }
                @if withheld.knows_patients {
                    "A word, value or count is shown only if at least " (FEWEST_PATIENTS) " patients stand behind it"
                    @if let Some(column) = &withheld.column { ", going by the column “" (plain::line(column)) "”" }
                    "."
                } @else {
                    "The patients are unknown, so no word or value from the notes is shown. To show those that at least "
                    (FEWEST_PATIENTS) " patients stand behind, name the column of patients with " code { "--group" } "."
                }
                " “Few” and a gap in a chart stand for fewer than " (FEWEST_PATIENTS) " " (counted) "."
            }
            @if !left_out.is_empty() { p { strong { "Only in the full report: " } (left_out.join("; ")) "." } }
        }
    }
}
