use noteshift_core::Markup::{self, Hl7, Html, Rtf};
use noteshift_io::Reader;
use serde_json::json;

use crate::{assert_refused, assert_warns, read, read_with};

fn file(text: &str) -> String {
    json!({"text": text}).to_string()
}

#[track_caller]
fn assert_seen(markup: Option<Markup>, cases: &[(&str, &str)]) {
    for &(text, seen) in cases {
        let corpus = read("a.jsonl", file(text)).unwrap();
        assert_eq!((corpus.notes()[0].text(), corpus.notes()[0].markup()), (seen, markup), "{text}");
    }
}

#[test]
fn a_clinicians_own_signs_are_not_markup() {
    let plain = [
        "BP <120, HR >60",
        " a<b and c>d\r\n",
        "<NAME> seen on <time> at <address>; <HR> 70, <B>",
        "K <normal, Na >140, p<0.05",
        "I&D; T&A; H&P &c. R&regular; bed &#2;",
        r"n\v\d, D\T\P and C:\temp\new {sic}",
        "Mail <a.b@example.org> <3",
    ];
    assert_seen(None, &plain.map(|text| (text, text)));
}

#[test]
fn html_is_read_as_a_browser_shows_it() {
    let page = "<?xml version=\"1.0\"?><!DOCTYPE html><html><head><title>T</title><style>p > b {}</style></head>\n\
                <body><!-- a <b> --><h1>Plan</h1>\n<p>Denies&nbsp;<b>fe</b>ver,\n  38&deg;<o:p></o:p></p></body></html>";
    assert_seen(
        Some(Html),
        &[
            (page, "Plan\nDenies fever, 38°"),
            ("No allergies<BR>Sepsis<br/><br />Signed", "No allergies\nSepsis\n\nSigned"),
            ("<p>BP <120, a<b and <NAME> had I&D</p>", "BP <120, a<b and <NAME> had I&D"),
            ("<table><tr><td>Na</td> <td>140</td><tr><th>K<td>4</table>", "Na\t140\nK\t4"),
            ("<div>a<span style='DISPLAY: none'>b<span>c</span>d</span>e<p hidden>f<p>g</div>", "ae\ng"),
            ("<p> Well.  Seen </p>", "Well.  Seen"),
            ("<pre>a\n  b</pre><p>c\nd</p>", "a\n  b\nc d"),
            ("One <b>bold</b> word\non two lines", "One bold word\non two lines"),
            ("BP &lt;120 &amp; <NAME>\nfalling", "BP <120 & <NAME>\nfalling"),
            ("<p>4 x 10<sup>9</sup> on the 1<sup>st</sup></p>", "4 x 10^9 on the 1st"),
            ("<div><span style=\"a\">Cut off<span sty", "Cut off<span sty"),
            ("<html><body> </body></html>", ""),
            (&format!("{}deep", "<div>".repeat(100_000)), "deep"),
        ],
    );
}

#[test]
fn rtf_is_read_as_a_word_processor_shows_it() {
    let wordpad = "{\\rtf1\\ansi\\ansicpg1252\\deff0{\\fonttbl{\\f0\\fnil\\fcharset0 Calibri;}}\r\n{\\*\\generator Riched20}\
                   \\viewkind4\\uc1\\pard\\f0\\fs22 No \\b fe\r\nver\\b0 .\\par\r\n38\\'b0\\tab\\{x\\}\\par\r\n}\r\n\0";
    assert_seen(
        Some(Rtf),
        &[
            (wordpad, "No fever.\n38°\t{x}"),
            (r"{\rtf1 \u8805?5 {\uc2\u181\'3f\'3fg} \u-10179?\u-8649?\uc0\u233 e}", "≥5 µg 😷ée"),
            (r"{\rtf1\ansicpg1251{\fonttbl{\f1\fcharset128 G;}}\'e4\'e0 {\f1\'83A}}", "да ア"),
            (r"{\rtf1 a{\v b}{\deleted c}\v d\v0 e{\pict 00ff}{\pict\bin2 }}}f}", "aef"),
            (r"{\rtf1{\field{\*\fldinst LINK}{\fldrslt a}}\cell b\cell\row 10{\super 9}}", "a\tb\t\n10^9"),
            (r"{\rtf1 a}{\rtf1 b\par}Addendum", "a\nb\nAddendum"),
            (r"{\rtf1{\b Cut off\'", "Cut off"),
            (r"{\E\rtf1 In\E\par HL7}", "In\nHL7"),
        ],
    );
    assert_refused(
        read("a.jsonl", file(&format!(r"{{\rtf1 secret{}", "{".repeat(1000)))),
        &["record 1", "1000 nested"],
    );
}

#[test]
fn hl7_escapes_become_what_they_stand_for() {
    assert_seen(
        Some(Hl7),
        &[
            (r"a\.br\\.br\b\X0D\\X0A\c\X0D0A\d\.sp2\e", "a\n\nb\nc\nd\ne"),
            (r"I\T\D \H\10\S\9\N\ \F\ \R\ \E\", r"I&D 10^9 | ~ \"),
            (r"38\XC2\\XB0\ 39\XB0\\.in+4\ n\v\.br\", "38° 39° n\\v\n"),
        ],
    );
}

#[test]
fn the_change_is_told_and_can_be_turned_off() {
    let notes = [file("<p>a</p>"), file(r"{\rtf1 b}"), file("c")].join("\n");
    assert_warns(
        &read("a.jsonl", &notes).unwrap(),
        &["HTML markup (1 of 3)", "RTF markup (1 of 3)", "offsets", "--keep-markup"],
    );
    let kept = read_with(&Reader::new().with_markup_kept(true), "a.jsonl", &notes).unwrap();
    assert_eq!((kept.texts(), kept.warnings()), (vec!["<p>a</p>", r"{\rtf1 b}", "c"], &[][..]));
}
