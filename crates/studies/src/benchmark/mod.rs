//! The SIReNs benchmark, wired to our methods: [`inductions`] lists the shifts, a [`Benchmark`] scores methods on them,
//! and [`page`], [`json`] and [`files`] show the results. A [`Pipeline`](noteshift_pipeline::Pipeline) enters as the method `findings`.
//!
//! ```
//! use noteshift::benchmark::{self, Benchmark};
//! use noteshift::{Pipeline, select::Probe};
//!
//! let corpus = noteshift::synth::Ward::new().notes(1000, 0);
//! let mut builder = Benchmark::builder().selector(Probe::new()).method(Pipeline::builder().build()?).oracle();
//! for induction in benchmark::inductions(&corpus, &["condition=sepsis".parse()?], &[])? {
//!     builder = builder.inducer(induction.with_sizes(50, 40)?);
//! }
//! let results = builder.trials(1).build()?.run(&corpus)?;
//! assert_eq!(results.cells.len(), 3 * 3);
//! println!("{}", benchmark::page(&results).terminal());
//! # Ok::<(), noteshift::Error>(())
//! ```

mod methods;
mod output;
mod pivot;
mod shifts;
mod tables;

pub use noteshift_eval::benchmark::*;

pub use self::methods::{METHODS, add_method};
pub use self::output::{FILE_NAMES, files, json, page};
pub use self::shifts::{Shifts, inductions};
