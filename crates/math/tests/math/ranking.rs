use noteshift_math::auroc;
use rand::RngExt;

#[test]
fn auroc_is_the_share_of_pairs_that_a_positive_wins() {
    let mut rng = noteshift_math::rng(0, "scores");
    for _ in 0..500 {
        let scored: Vec<(f32, bool)> =
            (0..rng.random_range(0..20)).map(|_| (rng.random_range(-3..3) as f32, rng.random())).collect();
        let side = |label: bool| scored.iter().filter(move |note| note.1 == label).map(|note| note.0);
        let win = |x: f32, y: f32| f64::from(x > y) + f64::from(x == y) / 2.0;
        let wins: Vec<f64> = side(true).flat_map(|x| side(false).map(move |y| win(x, y))).collect();
        let expected = (!wins.is_empty()).then(|| wins.iter().sum::<f64>() / wins.len() as f64);
        assert_eq!(auroc(scored.iter().copied()), expected, "{scored:?}");
    }
}
