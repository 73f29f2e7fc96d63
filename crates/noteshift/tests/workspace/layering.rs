use std::process::Command;

use noteshift::serde_json::{self, Value};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Layer {
    Foundation,
    Stage,
    Workflow,
    Facade,
    Front,
}

fn layer(package: &str) -> Layer {
    match package.strip_prefix("noteshift-") {
        Some("core" | "math" | "text" | "io") => Layer::Foundation,
        Some("pipeline" | "impact" | "monitor" | "studies") => Layer::Workflow,
        None => Layer::Facade,
        Some("cli" | "python" | "examples" | "benches") => Layer::Front,
        Some(_) => Layer::Stage,
    }
}

/// Each package, with the names of its dependencies, dev-dependencies aside.
fn packages() -> Vec<(String, Vec<String>)> {
    let output = Command::new(env!("CARGO")).args(["metadata", "--no-deps", "--format-version", "1"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |item: &Value| item["name"].as_str().unwrap().to_owned();
    let package = |package: &Value| {
        let needed = package["dependencies"].as_array().unwrap().iter().filter(|needed| needed["kind"] != "dev");
        (name(package), needed.map(name).collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(package).collect()
}

#[test]
fn each_layer_depends_only_on_what_it_may() {
    let mut seen = Vec::new();
    for (package, dependencies) in packages() {
        for ours in dependencies.iter().filter(|name| name.starts_with("noteshift")) {
            let is_allowed = match layer(&package) {
                Layer::Foundation | Layer::Stage => layer(ours) == Layer::Foundation,
                Layer::Workflow | Layer::Facade => layer(ours) <= Layer::Workflow,
                // The Python package installs the command, and takes its options from it.
                Layer::Front if (package.as_str(), ours.as_str()) == ("noteshift-python", "noteshift-cli") => true,
                // So a front does nothing that a user could not.
                Layer::Front => layer(ours) == Layer::Facade,
            };
            assert!(is_allowed, "{package} depends on {ours}");
            seen.push(layer(&package));
        }
    }
    let layers = [Layer::Foundation, Layer::Stage, Layer::Workflow, Layer::Facade, Layer::Front];
    assert!(layers.iter().all(|layer| seen.contains(layer)));
}

#[test]
fn the_facade_only_re_exports() {
    let (_, dependencies) = packages().into_iter().find(|package| package.0 == "noteshift").unwrap();
    assert!(dependencies.iter().all(|name| name.starts_with("noteshift-")), "{dependencies:?}");
    let code = include_str!("../../src/lib.rs").lines().filter(|line| !line.trim_start().starts_with("//"));
    let items = ["fn", "impl", "struct", "enum", "const", "trait", "type"];
    assert_eq!(code.flat_map(str::split_whitespace).find(|word| items.contains(word)), None);
}

#[test]
fn one_crate_calls_libtorch_and_one_lapack() {
    for (library, user) in [("tch", "noteshift-torch"), ("ndarray-linalg", "noteshift-math")] {
        let users = packages().into_iter().filter(|(_, dependencies)| dependencies.iter().any(|name| name == library));
        assert_eq!(Vec::from_iter(users.map(|package| package.0)), [user]);
    }
}
