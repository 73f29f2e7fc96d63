use std::sync::{Arc, Mutex};

use noteshift::synth::{Ward, demo};
use noteshift::{Brief, Claim, Error, Explainer, Pipeline, Result, Side};

#[derive(Default)]
struct Scripted {
    fails: bool,
    briefs: Mutex<Vec<Brief>>,
}

impl Explainer for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    fn explain(&self, brief: &Brief) -> Result<String> {
        self.briefs.lock().unwrap().push(brief.clone());
        if self.fails { Err(Error::stage("the server is down")) } else { Ok("B has sepsis and gout.".to_owned()) }
    }

    fn claims(&self, _: &Brief, _: &str) -> Result<Vec<Claim>> {
        Ok(["sepsis", "gout"].map(|word| Claim::new(word, Side::B, [word])).into())
    }
}

#[test]
fn claims_are_tested_on_notes_that_the_explainer_did_not_see() {
    let (explainer, (a, b)) = (Arc::new(Scripted::default()), demo(0));
    let shift = Pipeline::builder().explainer(explainer.clone()).k(300).build().unwrap().explain(&a, &b).unwrap();
    assert_eq!((&*shift.explanation, shift.explained_by.as_deref()), ("B has sepsis and gout.", Some("scripted")));
    assert_eq!(shift.claims.iter().map(|claim| claim.held).collect::<Vec<_>>(), [true, false]);
    // With k as large as a side, the explainer reads every note that it may.
    let brief = &explainer.briefs.lock().unwrap()[0];
    assert_eq!((brief.passages(Side::A).len() + brief.passages(Side::B).len(), shift.claims[0].notes), (400, 200));
}

#[test]
fn a_failed_explainer_costs_only_a_warning() {
    let (a, b) = demo(0);
    let failing = Scripted { fails: true, ..Scripted::default() };
    let shift = Pipeline::builder().explainer(failing).build().unwrap().explain(&a, &b).unwrap();
    assert!(shift.warnings[0].contains("the server is down"));
    assert_eq!(shift.explanation, crate::explain(&a, &b).explanation);
}

#[test]
fn without_a_shift_the_explainer_is_not_asked() {
    let explainer = Arc::new(Scripted::default());
    let pipeline = Pipeline::builder().explainer(explainer.clone()).build().unwrap();
    let shift = pipeline.explain(&Ward::new().notes(60, 1), &Ward::new().notes(60, 2)).unwrap();
    assert_eq!(&*shift.explanation, "No shift was found.");
    assert!(explainer.briefs.lock().unwrap().is_empty());
}
