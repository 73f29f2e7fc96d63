use std::fs;
use std::path::Path;

#[test]
fn every_rust_snippet_of_the_manual_is_compiled() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let compiled = fs::read_to_string(root.join("crates/noteshift/src/manual.rs")).unwrap();
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|page| page.unwrap().file_name().into_string().unwrap());
    let pages = pages.filter(|name| name.ends_with(".md")).map(|name| format!("docs/{name}"));
    for page in pages.chain(["README.md", "CHANGELOG.md"].map(String::from)) {
        let text = fs::read_to_string(root.join(&page)).unwrap();
        assert_eq!(text.contains("```rust"), compiled.contains(&format!("../{page}\"")), "{page}");
        assert!(!text.contains("```rust,ignore"), "{page}");
    }
}
