use noteshift::synth::demo;
use noteshift::{Pipeline, Sides, report};

#[test]
fn the_public_steps_give_what_explain_does() {
    let (a, b) = demo(0);
    let pipeline = Pipeline::builder().build().unwrap();
    let whole = pipeline.explain(&a, &b).unwrap();

    let sides = Sides::new(&a, &b);
    let pool = pipeline.prepare(&sides).unwrap();
    let (verdict, detection) = pipeline.test(&pool).unwrap();
    assert_eq!((verdict, detection.p_value), (whole.verdict, whole.p_value));
    assert_eq!(pipeline.find(&pool, verdict).unwrap().list(), whole.findings);

    let json = |shift| serde_json::from_str::<serde_json::Value>(&report::json(shift)).unwrap();
    let compared = pipeline.compare(&pool).unwrap();
    for field in ["size", "findings", "representatives", "explanation"] {
        assert_eq!(json(&compared)[field], json(&whole)[field], "{field}");
    }
}
