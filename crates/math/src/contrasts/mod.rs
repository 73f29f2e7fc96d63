//! Labellings of the notes, drawn a batch at a time, so that memory does not grow with their number.

mod layout;
mod panel;
mod rivals;
mod scan;
mod spread;
mod tails;

use std::ops::Range;

use ndarray::Array2;
use noteshift_core::{Column, SharedColumn};
use pulp::{Arch, Scalar, Simd, WithSimd};
use rayon::prelude::*;

pub(crate) use self::layout::Layout;
use self::panel::{LANES, Panel};
pub use self::rivals::Rivals;
use self::scan::Scan;
pub use self::scan::ZScores;
use self::spread::Spreads;
use self::tails::Tails;

/// The real labelling of some notes, then random relabellings.
///
/// Each is a weight for every note: positive for A, negative for B, summing to 0, of length 1. A weighted sum of any
/// per-note value then measures how much larger that value is in A.
#[derive(Clone, Debug)]
pub struct Contrasts {
    layout: Layout,
    tails: Option<Tails>,
    labellings: usize,
    seed: u64,
}

/// Some labellings in a row.
pub struct Batch<'a> {
    layout: &'a Layout,
    panels: Vec<Panel>,
    labellings: usize,
}

impl Contrasts {
    /// The most labellings in a [`Batch`].
    pub const BATCH: usize = 4 * LANES;

    pub(crate) fn new(layout: Layout, has_strata: bool, permutations: usize, seed: u64) -> Self {
        Self { tails: Tails::of(&layout, has_strata), layout, labellings: permutations + 1, seed }
    }

    /// The number of labellings, the real one included.
    pub fn labellings(&self) -> usize {
        self.labellings
    }

    /// All the labellings, the real one first. They are the same every time.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        let firsts = (0..self.labellings).step_by(Self::BATCH);
        firsts.map(|first| self.batch(first..self.labellings.min(first + Self::BATCH)))
    }

    /// The real labelling alone.
    pub fn real(&self) -> Batch<'_> {
        self.batch(0..1)
    }

    fn batch(&self, labellings: Range<usize>) -> Batch<'_> {
        let panels = labellings.start / LANES..labellings.end.div_ceil(LANES);
        let panels = panels.into_par_iter().map(|panel| Arch::new().dispatch(Draw(self, panel))).collect();
        Batch { layout: &self.layout, panels, labellings: labellings.len() }
    }

    /// A column's z-score under the real labelling, which `real` is the first of.
    pub fn z_score(&self, real: &Batch<'_>, column: &SharedColumn) -> f32 {
        let mut scan = Scan::new(self, std::slice::from_ref(column));
        scan.add(real);
        scan.scores().observed[0]
    }

    /// A column's weighted sum under each labelling.
    pub fn sums(&self, column: &Column) -> Vec<f64> {
        let (_, totals) = Spreads::new(&self.layout).of(column);
        let panels = self.batches().flat_map(|batch| batch.panels);
        panels.flat_map(|panel| panel.sums(Scalar::new(), column, &totals)).take(self.labellings).collect()
    }

    /// Tests how far each column differs between the sides.
    ///
    /// A column's spread is taken over all possible labellings, so it allows for groups. Within strata or between lopsided
    /// sides, the z-score of a share is the signed root of its likelihood ratio.
    ///
    /// # Panics
    /// If a column has a row that the design lacks.
    pub fn z_scores(&self, columns: impl IntoIterator<Item = impl Into<SharedColumn>>) -> ZScores {
        let mut scan = Scan::new(self, &Vec::from_iter(columns.into_iter().map(Into::into)));
        self.batches().for_each(|batch| scan.add(&batch));
        scan.scores().clone()
    }
}

impl Batch<'_> {
    /// The number of labellings.
    pub fn labellings(&self) -> usize {
        self.labellings
    }

    /// Each note's weight under the first labelling.
    pub fn first_weights(&self) -> Vec<f32> {
        let Panel { bits, shares, scales } = &self.panels[0];
        let weight = |(bit, cell): (u8, u32)| ((f64::from(bit) - shares[cell as usize][0]) * scales[0]) as f32;
        bits.iter().map(|bits| bits[0] & 1).zip(self.layout.seats.iter().map(|seat| seat.cell)).map(weight).collect()
    }

    /// The weights of some notes: a row for each, and a column for each labelling.
    ///
    /// # Panics
    /// If the design lacks one of the rows.
    pub fn weights(&self, rows: Range<usize>) -> Array2<f32> {
        let mut weights = Array2::zeros((rows.len(), self.labellings));
        let by_row = weights.as_slice_mut().unwrap_or_default().par_chunks_mut(self.labellings).zip(rows);
        by_row.with_min_len(1024).for_each(|(weights, row)| {
            for (weights, panel) in weights.chunks_mut(LANES).zip(&self.panels) {
                weights.copy_from_slice(&panel.weights(self.layout, row)[..weights.len()]);
            }
        });
        weights
    }
}

impl std::fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Batch({} labellings)", self.labellings)
    }
}

/// One panel of some contrasts. Each has its own stream of random numbers, so any thread can draw it.
struct Draw<'a>(&'a Contrasts, usize);

impl WithSimd for Draw<'_> {
    type Output = Panel;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Panel {
        let Self(contrasts, panel) = self;
        let mut rng = crate::rng(contrasts.seed, "relabellings");
        rng.set_stream(panel as u64);
        Panel::draw(simd, &contrasts.layout, panel == 0, &mut rng)
    }
}
