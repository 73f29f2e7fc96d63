//! The ceiling.
//!
//! A language model can be told the true feature, and must still find it in the held-out notes. The offline judge cannot
//! read, so it gets the feature as a scorer fitted to the true values in A and B. It too must then find the feature in
//! the text, so one that the text does not show scores at chance.

use ndarray::{Array1, Array2, Axis, concatenate};
use noteshift_core::{Account, Embeddings, Encoder, Error, Pool, Result, Silent};
use noteshift_text::Lexical;

const RIDGE: f32 = 1.0;
/// The words' share of the variance. They hold details that embeddings blur, such as "she" or "admitted".
const WORDS_SHARE: f32 = 0.65;

/// `levels` has the true level of each note of the pool.
pub(super) fn account(pool: &Pool<'_>, levels: &[f64], truth: Option<&str>) -> Result<Account> {
    let Some(truth) = truth else {
        return Ok(Account::new()
            .with_explanation("The sets do not differ.")
            .with_scorer(|texts, _| Ok(vec![0.0; texts.len()])));
    };
    let words = Lexical::new().encode(pool.texts().rows(), &Silent)?;
    let (words, words_scale) = standardised(&words, WORDS_SHARE);
    let (meanings, meanings_scale) = standardised(pool.embeddings(), 1.0 - WORDS_SHARE);
    let rows = concatenate(Axis(1), &[words.view(), meanings.view()]).map_err(Error::stage)?;

    let weights = ridge(&rows, &levels.iter().map(|&level| level as f32).collect())?;
    let (by_word, by_meaning) = weights.view().split_at(Axis(0), words.ncols());
    let (by_word, by_meaning) = (&by_word * words_scale, &by_meaning * meanings_scale);
    Ok(Account::new().with_explanation(truth).with_scorer(move |texts, embeddings| {
        Error::check_shape("numbers in each embedding", by_meaning.len(), embeddings.width())?;
        let scores = Lexical::new().encode(texts, &Silent)?.view().dot(&by_word) + embeddings.view().dot(&by_meaning);
        Ok(scores.into_iter().map(f64::from).collect())
    }))
}

/// The rows centred and scaled to a total variance, and that scale.
fn standardised(embeddings: &Embeddings, variance: f32) -> (Array2<f32>, f32) {
    let rows = embeddings.view();
    let centred = &rows - &(rows.sum_axis(Axis(0)) / rows.nrows() as f32);
    let spread = centred.outer_iter().map(|row| row.dot(&row)).sum::<f32>() / rows.nrows() as f32;
    let scale = if spread > f32::MIN_POSITIVE { (variance / spread).sqrt() } else { 0.0 };
    (centred * scale, scale)
}

/// Ridge regression on centred rows, through whichever of the two equivalent systems is smaller.
fn ridge(rows: &Array2<f32>, targets: &Array1<f32>) -> Result<Array1<f32>> {
    let targets = targets - targets.mean().unwrap_or(0.0);
    let solve = |mut products: Array2<f32>, targets: Array1<f32>| {
        products.diag_mut().mapv_inplace(|own| own + RIDGE);
        noteshift_math::solve(products.view(), targets.view())
    };
    if rows.nrows() <= rows.ncols() {
        Ok(rows.t().dot(&solve(noteshift_math::product(rows.view(), rows.t()), targets)?))
    } else {
        solve(noteshift_math::product(rows.t(), rows.view()), rows.t().dot(&targets))
    }
}
