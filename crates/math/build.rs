//! Links the system's OpenBLAS, which supplies BLAS and LAPACK to ndarray.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-lib=openblas");
}
