//! A transformer's arithmetic on a CPU, with no gradients, in the widest vectors that the CPU has.
//!
//! Each lane of a vector holds one token. Every product then multiplies a vector by a single number, and no norm,
//! softmax or rotation looks across lanes. A token's result does not depend on its neighbours in the batch.
//!
//! libtorch repacks the weights for every product, makes a pass over memory for each bias, activation and sum, and
//! hands attention to MKL, which keeps AVX-512 for Intel's CPUs.
//!
//! Each kernel is inlined whole, with no closure round a vector operation, so that all of it is compiled for the CPU's
//! features.

mod attention;
#[cfg(target_arch = "x86_64")]
mod bf16;
mod functions;
mod head;
mod linear;
mod multiplier;
mod norm;
mod rotation;
mod states;
mod tile;

pub(crate) use self::attention::{Attention, Biases};
pub(crate) use self::functions::Activation;
pub(crate) use self::linear::{Finish, Linear};
pub(crate) use self::multiplier::Kernels;
pub(crate) use self::norm::Norm;
pub(crate) use self::rotation::Rotation;
pub(crate) use self::states::{Form, States};
