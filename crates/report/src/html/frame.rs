//! A page inside another page.

use maud::html;

/// A whole page as one element for a notebook or a dashboard. It is sandboxed, so that no style passes either way and
/// no script runs.
///
/// ```
/// let element = noteshift_report::framed(&noteshift_report::Page::new("Notes").html());
/// assert!(element.starts_with("<iframe sandbox") && !element.contains("<style"));
/// ```
pub fn framed(page: &str) -> String {
    // Only a script could fit the frame to its page, so the reader can drag its corner.
    let style = "width: 100%; height: 44rem; resize: vertical; border: 1px solid #dde2e8; background: #fff";
    html! { iframe sandbox="" title="noteshift report" style=(style) srcdoc=(page) {} }.into_string()
}
