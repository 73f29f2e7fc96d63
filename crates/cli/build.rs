//! Lets programs find libtorch at run time, if they depend on `torch-sys`.
//!
//! Cargo passes no library's link flags on, so the examples and the benchmarks use this script too.

fn main() {
    println!("cargo::rerun-if-env-changed=DEP_TCH_LIBTORCH_LIB");
    if let Ok(folder) = std::env::var("DEP_TCH_LIBTORCH_LIB") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
        // Nothing calls libtorch's CUDA part by name, so the linker would drop it.
        if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
            println!("cargo::rustc-link-arg=-Wl,--no-as-needed,-ltorch");
        }
    }
}
