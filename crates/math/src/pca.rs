//! Principal components, by subspace iteration (Halko, Martinsson and Tropp, 2011).

use std::sync::{Arc, Mutex, PoisonError};

use ndarray::{Array1, Array2, ArrayView2, s};
use noteshift_core::{Embeddings, Result};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::linear::{by_column, eigenvectors, orthonormal_basis};
use crate::sparse::sparse_rows;
use crate::{CentredSparse, product, rng};

/// A matrix whose columns average 0, known by its products. A sparse one need never be filled in.
pub trait Centred {
    /// Its numbers of rows and of columns.
    fn shape(&self) -> (usize, usize);

    /// Its product with `right`.
    fn times(&self, right: ArrayView2<'_, f32>) -> Array2<f32>;

    /// Its transpose's.
    fn transposed_times(&self, right: ArrayView2<'_, f32>) -> Array2<f32>;
}

/// Laid out both ways, for its two products.
struct Dense {
    by_row: Array2<f32>,
    by_column: Array2<f32>,
}

fn centred(rows: ArrayView2<'_, f32>) -> Box<dyn Centred> {
    if let Some(sparse) = sparse_rows(rows) {
        return Box::new(CentredSparse::of_rows(sparse, rows.ncols()));
    }
    let by_row = &rows - &column_means(rows);
    Box::new(Dense { by_column: by_column(by_row.view()), by_row })
}

impl Centred for Dense {
    fn shape(&self) -> (usize, usize) {
        self.by_row.dim()
    }

    fn times(&self, right: ArrayView2<'_, f32>) -> Array2<f32> {
        product(self.by_column.view(), right)
    }

    fn transposed_times(&self, right: ArrayView2<'_, f32>) -> Array2<f32> {
        product(self.by_row.t(), right)
    }
}

/// The coordinates of each row along the `count` directions of greatest variance. Directions that the data does not have
/// are 0.
pub fn principal_components(rows: ArrayView2<'_, f32>, count: usize, seed: u64) -> Result<Array2<f32>> {
    principal_components_of(&*centred(rows), count, seed)
}

/// The same for some `rows` of embeddings, along their 30 main directions. Stages that ask for the same rows in turn get
/// one array.
///
/// # Panics
/// If the embeddings lack one of the rows.
pub fn main_components(embeddings: &Embeddings, rows: &[usize]) -> Result<Arc<Array2<f32>>> {
    const COUNT: usize = 30;
    struct Known {
        rows: Vec<usize>,
        components: Arc<Array2<f32>>,
    }

    let shared = embeddings.shared(Mutex::<Option<Known>>::default);
    let latest = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = latest().as_ref().filter(|known| known.rows == rows) {
        return Ok(Arc::clone(&known.components));
    }
    let some = (!rows.iter().copied().eq(0..embeddings.len())).then(|| embeddings.select(rows));
    let components = Arc::new(principal_components(some.as_ref().unwrap_or(embeddings).view(), COUNT, 0)?);
    *latest() = Some(Known { rows: rows.to_vec(), components: Arc::clone(&components) });
    Ok(components)
}

/// The [`principal_components`] of any centred matrix.
pub fn principal_components_of(matrix: &dyn Centred, count: usize, seed: u64) -> Result<Array2<f32>> {
    const SPARE_DIRECTIONS: usize = 10;
    let (rows, columns) = matrix.shape();
    let mut coordinates = Array2::zeros((rows, count));
    let rank = (count + SPARE_DIRECTIONS).min(rows).min(columns);
    if rank == 0 {
        return Ok(coordinates);
    }
    let projected = matrix.times(main_directions(matrix, rank, seed)?.view());
    let rotation = eigenvectors(product(projected.t(), projected.view()))?;
    let found = count.min(rank);
    coordinates.slice_mut(s![.., ..found]).assign(&product(projected.view(), rotation.slice(s![.., ..found])));
    // A direction's sign is free, and each library would pick its own.
    for mut column in coordinates.columns_mut() {
        column *= column.fold(0.0f32, |furthest, &at| if at.abs() > furthest.abs() { at } else { furthest }).signum();
    }
    Ok(coordinates)
}

/// `rank` orthonormal columns that together span most of the variance.
fn main_directions(matrix: &dyn Centred, rank: usize, seed: u64) -> Result<Array2<f32>> {
    const ITERATIONS: usize = 4;
    let mut rng = rng(seed, "principal components");
    let start = Array2::from_shape_simple_fn((matrix.shape().1, rank), || rng.sample::<f32, _>(StandardNormal));
    (0..ITERATIONS)
        .try_fold(start, |basis, _| orthonormal_basis(matrix.transposed_times(matrix.times(basis.view()).view())))
}

/// Shortens vectors, and keeps as much of the distances between them as it can.
#[derive(Clone, Debug)]
pub struct Projection {
    centre: Array1<f32>,
    directions: Array2<f32>,
}

impl Projection {
    /// Onto at most `count` main directions of some rows.
    pub fn fit(rows: ArrayView2<'_, f32>, count: usize, seed: u64) -> Result<Self> {
        let rank = count.min(rows.nrows()).min(rows.ncols());
        let directions = match rank {
            _ if rank == rows.ncols() => Array2::eye(rank),
            0 => Array2::zeros((rows.ncols(), 0)),
            _ => main_directions(&*centred(rows), rank, seed)?,
        };
        Ok(Self { centre: column_means(rows), directions })
    }

    /// The length of the vectors that it gives.
    pub fn width(&self) -> usize {
        self.directions.ncols()
    }

    /// The shortened rows.
    pub fn apply(&self, rows: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        noteshift_core::Error::check_shape("numbers in each embedding", self.centre.len(), rows.ncols())?;
        Ok(product((&rows - &self.centre).view(), self.directions.view()))
    }
}

pub(crate) fn column_sums(rows: ArrayView2<'_, f32>) -> Array1<f64> {
    let mut sums = Array1::zeros(rows.ncols());
    rows.outer_iter().for_each(|row| sums.zip_mut_with(&row, |sum, &value| *sum += f64::from(value)));
    sums
}

/// Summed in f64, so that equal rows centre to exactly 0.
pub(crate) fn column_means(rows: ArrayView2<'_, f32>) -> Array1<f32> {
    column_sums(rows).mapv(|sum| (sum / rows.nrows().max(1) as f64) as f32)
}
