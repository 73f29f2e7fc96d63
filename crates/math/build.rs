//! With the feature `openblas`, links the system's OpenBLAS, which supplies BLAS and LAPACK to ndarray.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if cfg!(feature = "openblas") {
        println!("cargo::rustc-link-lib=openblas");
    }
}
