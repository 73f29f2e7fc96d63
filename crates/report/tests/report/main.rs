//! Tests of every form of output.

mod chart;
mod html;
mod page;
mod results;
mod share;
mod table;
mod text;

/// Markup, Markdown, an escape code, a C1 control and a change of writing direction.
const AWKWARD: &str = "</style><script>\"x\"</script> ![a](b)|\u{1b}[2J\u{9b}\u{202e}";

#[track_caller]
fn assert_no_commands(output: &str) {
    assert!(!output.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{output:?}");
}

#[track_caller]
fn assert_stays_text(markup: &str) {
    assert!(markup.contains("&lt;/style&gt;&lt;script&gt;&quot;x&quot;"));
    assert!(!markup.contains("<script") && !markup.contains("\"x\""));
    assert_no_commands(markup);
}
