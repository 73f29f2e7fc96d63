use std::process::Command;

use serde_json::Value;

const FOUNDATION: [&str; 4] = ["noteshift-core", "noteshift-math", "noteshift-text", "noteshift-io"];

/// Each library other than the facade, with the names of its dependencies, dev-dependencies aside.
fn libraries() -> Vec<(String, Vec<String>)> {
    let output = Command::new(env!("CARGO")).args(["metadata", "--no-deps", "--format-version", "1"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |item: &Value| item["name"].as_str().unwrap().to_owned();
    let library = |package: &Value| {
        let needed = package["dependencies"].as_array().unwrap().iter().filter(|needed| needed["kind"] != "dev");
        (name(package), needed.map(name).collect())
    };
    let packages = metadata["packages"].as_array().unwrap().iter();
    let libraries: Vec<_> =
        packages.filter(|p| p["publish"].is_null() && p["name"] != "noteshift").map(library).collect();
    assert!(libraries.len() > FOUNDATION.len());
    libraries
}

#[test]
fn libraries_depend_on_foundation_crates_only() {
    for (library, dependencies) in libraries() {
        for ours in dependencies.iter().filter(|name| name.starts_with("noteshift")) {
            assert!(FOUNDATION.contains(&ours.as_str()), "{library} depends on {ours}");
        }
    }
}

#[test]
fn one_crate_links_libtorch() {
    let links = |dependencies: &[String]| dependencies.iter().any(|name| name == "tch" || name == "torch-sys");
    let linked: Vec<_> = libraries().into_iter().filter(|library| links(&library.1)).map(|library| library.0).collect();
    assert_eq!(linked, ["noteshift-torch"]);
}
