//! Lets this crate's tests find libtorch without `LD_LIBRARY_PATH`.

fn main() {
    let lib = std::env::var("DEP_TCH_LIBTORCH_LIB").expect("torch-sys is a direct dependency");
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{lib}");
    // Nothing calls libtorch's CUDA part by name, so the linker would drop it.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg=-Wl,--no-as-needed,-ltorch");
    }
}
