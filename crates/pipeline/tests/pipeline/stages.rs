use noteshift::ndarray::Array2;
use noteshift::synth::{Ward, demo};
use noteshift::{
    Candidate, Column, Detection, Detector, Embeddings, Encoder, EncoderInfo, Error, Finder, FindingKind, Pipeline,
    Pool, Progress, Property, Quote, Reading, Result, Side, Span, Texts, Unit, Verdict,
};

use crate::corpus;

struct NanForBad;

impl Encoder for NanForBad {
    fn info(&self) -> EncoderInfo {
        EncoderInfo::new("nan for bad")
    }

    fn encode(&self, texts: &[&str], _: &dyn Progress) -> Result<Embeddings> {
        Embeddings::new(Array2::from_shape_fn(
            (texts.len(), 1),
            |(row, _)| if texts[row] == "bad" { f32::NAN } else { 0.0 },
        ))
    }
}

#[test]
fn an_embedding_that_is_not_finite_is_refused_by_side_and_row() {
    let pipeline = Pipeline::builder().encoder(NanForBad).build().unwrap();
    let error = pipeline.explain(&corpus(["x", "y"]), &corpus(["x", "", "bad"])).unwrap_err();
    assert!(matches!(error, Error::NonFinite { side: Some(Side::B), row: 3, .. }), "{error}");
}

struct Fixed(f64);

impl Detector for Fixed {
    fn name(&self) -> &str {
        "fixed"
    }

    fn detect(&self, _: &Pool<'_>, _: u64, _: &dyn Progress) -> Result<Detection> {
        Ok(Detection::new(self.0))
    }
}

#[test]
fn a_callers_detector_decides_the_verdict_and_so_what_is_confirmed() {
    let (a, b) = demo(0);
    let explain = |p_value| Pipeline::builder().detector(Fixed(p_value)).build().unwrap().explain(&a, &b);
    let shift = explain(0.5).unwrap();
    assert_eq!((shift.verdict, &*shift.explanation), (Verdict::NoShiftFound, "No shift was found."));
    assert!(!shift.findings.is_empty() && shift.findings.iter().all(|finding| !finding.confirmed));
    assert!(matches!(explain(f64::NAN), Err(Error::Contract { stage: "detector", .. })));
}

#[test]
fn an_added_detector_shares_the_level_with_the_default_one() {
    let (same, other) = (Ward::new().notes(60, 0), Ward::new().notes(60, 1));
    let verdict = |p_value, a, b| {
        Pipeline::builder().add_detector(Fixed(p_value)).build().unwrap().explain(a, b).unwrap().verdict
    };
    assert_eq!([0.02, 0.03].map(|p_value| verdict(p_value, &same, &other)), [Verdict::Shifted, Verdict::NoShiftFound]);
    let (a, b) = demo(0);
    assert_eq!(verdict(1.0, &a, &b), Verdict::Shifted);
}

struct EvenLength;

impl Property for EvenLength {
    fn kind(&self) -> FindingKind {
        FindingKind::Other
    }

    fn label(&self) -> Quote {
        "an even length".into()
    }

    fn definition(&self) -> Quote {
        "The note has an even number of bytes.".into()
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        Reading::present_at(texts.rows()[row].len().is_multiple_of(2).then_some(Span::new(0, 2)).into_iter().collect())
    }
}

impl Finder for EvenLength {
    fn name(&self) -> &str {
        "even length"
    }

    fn propose(&self, texts: &Texts<'_>, _: &Embeddings) -> Result<Vec<Candidate>> {
        Ok(vec![Candidate::new(Self, texts)])
    }
}

#[test]
fn a_callers_finder_joins_the_verdict_and_the_findings() {
    let notes = Ward::new().notes(200, 1);
    let (even, odd): (Vec<&str>, Vec<&str>) = notes.texts().iter().partition(|text| text.len().is_multiple_of(2));
    let shift = Pipeline::builder().finder(EvenLength).build().unwrap().explain(&corpus(even), &corpus(odd)).unwrap();
    assert!(shift.findings[0].confirmed && &*shift.findings[0].label == "an even length");
}

#[test]
fn a_callers_finder_locates_a_change_in_time() {
    let dated = |(row, note): (usize, &noteshift::Note)| {
        let year = 2001 + row % 8;
        // Of the two endings, which no built-in finder tells apart, one makes the length even.
        let is_even = note.text().len().is_multiple_of(2);
        let text = format!("{}{}", note.text(), if is_even == (year >= 2004) { "" } else { " " });
        noteshift::Note::new(note.id(), text).with_attribute("date", year.to_string())
    };
    let notes = Ward::new().notes(480, 1).notes().iter().enumerate().map(dated).collect();
    let pipeline = Pipeline::builder().finder(EvenLength).build().unwrap();
    let trend = pipeline.trend(&notes, &noteshift::trend::Timeline::new("date")).unwrap();
    assert_eq!(Vec::from_iter(trend.changes.iter().map(|change| change.window.boundary)), [3]);
}

/// Counts letters, though it leaves its unit a share.
struct Letters(Column);

impl Property for Letters {
    fn kind(&self) -> FindingKind {
        FindingKind::Other
    }

    fn label(&self) -> Quote {
        "letters".into()
    }

    fn definition(&self) -> Quote {
        self.label()
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        let count = texts.rows()[row].len();
        Reading::new(Some(count as f64), count as f32, vec![Span::new(0, count)])
    }
}

impl Finder for Letters {
    fn name(&self) -> &str {
        "letters"
    }

    fn propose(&self, texts: &Texts<'_>, _: &Embeddings) -> Result<Vec<Candidate>> {
        let property = Self(Column::default());
        let is_given = !self.0.rows().is_empty();
        Ok(vec![if is_given {
            Candidate::from_strengths(property, self.0.clone())
        } else {
            Candidate::new(property, texts)
        }])
    }
}

#[test]
fn a_careless_finder_gives_a_mean_or_an_error_and_no_panic() {
    let [a, b] = [10, 50].map(|shortest| corpus((shortest..shortest + 20).map(|length| "x".repeat(length))));
    let explain = |strengths| {
        Pipeline::builder().without_built_in_finders().finder(Letters(strengths)).build().unwrap().explain(&a, &b)
    };
    let finding = &explain(Column::default()).unwrap().findings[0];
    assert_eq!((finding.unit, finding.value_a, finding.value_b), (Unit::Mean, 19.5, 59.5));
    for strengths in [Column::ones(vec![3, 1]), Column::ones(vec![40]), Column::from_dense([f32::NAN])] {
        assert!(matches!(explain(strengths), Err(Error::Contract { stage: "finder", .. })));
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    let builder = Pipeline::builder;
    for (builder, setting) in
        [(builder().k(0), "k"), (builder().alpha(f64::NAN), "alpha"), (builder().most_findings(0), "most_findings")]
    {
        assert!(matches!(builder.build(), Err(Error::Setting { name, .. }) if name == setting));
    }
}

/// A word, or with parts a topic of them.
struct Drug(&'static str, Vec<Candidate>);

impl Property for Drug {
    fn kind(&self) -> FindingKind {
        if self.1.is_empty() { FindingKind::Term } else { FindingKind::Theme }
    }

    fn label(&self) -> Quote {
        self.0.into()
    }

    fn definition(&self) -> Quote {
        self.label()
    }

    fn parts(&self) -> &[Candidate] {
        &self.1
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        let uses = self.0.split(' ').flat_map(|word| texts.rows()[row].match_indices(word));
        Reading::present_at(uses.map(|(start, word)| Span::new(start, start + word.len())).collect())
    }
}

impl Finder for Drug {
    fn name(&self) -> &str {
        "drugs"
    }

    fn propose(&self, texts: &Texts<'_>, _: &Embeddings) -> Result<Vec<Candidate>> {
        let parts = self.0.split(' ').map(|word| Candidate::new(Self(word, Vec::new()), texts)).collect();
        Ok(vec![Candidate::new(Self(self.0, parts), texts)])
    }
}

#[test]
fn a_callers_topic_is_named_by_the_parts_that_differ_and_has_their_figures() {
    let side = |seed: u64, drugs: [&str; 5]| {
        corpus(Ward::new().notes(200, seed).texts().iter().zip(drugs.iter().cycle()).map(|(x, y)| format!("{x} {y}")))
    };
    let (a, b) = (side(1, ["quazepam", "", "", "", ""]), side(2, ["quazepam", "estazolam", "zaleplon", "", ""]));
    let finder = Drug("quazepam estazolam zaleplon", Vec::new());
    let shift = Pipeline::builder().without_built_in_finders().finder(finder).build().unwrap().explain(&a, &b).unwrap();
    let mut words: Vec<&str> = shift.findings[0].label.split(", ").collect();
    words.sort_unstable();
    assert_eq!(words, ["estazolam", "zaleplon"]);
    assert_eq!((shift.findings[0].value_a, shift.findings[0].value_b), (0.0, 0.4));
}
