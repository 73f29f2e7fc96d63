//! The stages of a sentence-transformers folder. A plain model is mean-pooled and not normalised.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::pooling::Pooling;
use crate::source::{Source, read_json};
use crate::windows::SMALLEST_WINDOW;

const ORDER: [&str; 3] = ["Transformer", "Pooling", "Normalize"];

pub(crate) struct Stages {
    /// Whether the model came with a `modules.json`.
    pub(crate) listed: bool,
    pub(crate) pooling: Pooling,
    pub(crate) normalize: bool,
    pub(crate) max_seq_length: Option<usize>,
    /// Whether text is lower-cased before the tokenizer sees it.
    pub(crate) lowercase_first: bool,
}

#[derive(Deserialize)]
struct Module {
    #[serde(rename = "type")]
    class: String,
    path: String,
}

#[derive(Default, Deserialize)]
struct TransformerSettings {
    max_seq_length: Option<usize>,
    do_lower_case: Option<bool>,
}

#[derive(Default, Deserialize)]
struct ModelSettings {
    default_prompt_name: Option<String>,
}

impl Stages {
    /// Reads the stages, and leaves `source` in the folder that holds the transformer.
    pub(crate) fn read(source: &mut Source) -> Result<Self> {
        let modules = source.find("modules.json")?.map(|path| read_modules(&path)).transpose()?.unwrap_or_default();
        let mut pooling = Pooling::Mean;
        if let [transformer, pooler, ..] = modules.as_slice() {
            let (settings, path) = source.settings::<ModelSettings>("config_sentence_transformers.json")?;
            if let Some(prompt) = settings.default_prompt_name {
                return Err(Error::unsupported(&path, "default prompt", prompt, "models without one"));
            }
            source.enter(&pooler.path);
            pooling = read_pooling(&source.require(&["config.json"])?)?;
            source.enter(&transformer.path);
        }
        let (settings, path) = source.settings::<TransformerSettings>("sentence_bert_config.json")?;
        if settings.max_seq_length.is_some_and(|length| length < SMALLEST_WINDOW) {
            return Err(Error::file(&path, format!("`max_seq_length` must be at least {SMALLEST_WINDOW}")));
        }
        Ok(Self {
            listed: !modules.is_empty(),
            pooling,
            normalize: modules.len() == ORDER.len(),
            max_seq_length: settings.max_seq_length,
            lowercase_first: settings.do_lower_case.unwrap_or(false),
        })
    }
}

/// The first two or all three of `ORDER`.
fn read_modules(path: &Path) -> Result<Vec<Module>> {
    let modules: Vec<Module> = read_json(path)?;
    for (index, module) in modules.iter().enumerate() {
        // The library has moved these classes between its own modules.
        let class = module.class.strip_prefix("sentence_transformers.").and_then(|class| class.rsplit('.').next());
        if class.is_none() || class != ORDER.get(index).copied() {
            return Err(Error::unsupported(path, "stage", &module.class, "Transformer, Pooling, Normalize, in order"));
        }
        if !Path::new(&module.path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Error::file(path, format!("the stage path `{}` is not a subfolder", module.path)));
        }
    }
    if modules.len() < 2 {
        return Err(Error::file(path, "it must list a Transformer and a Pooling stage"));
    }
    Ok(modules)
}

fn read_pooling(path: &Path) -> Result<Pooling> {
    let fields: BTreeMap<String, Value> = read_json(path)?;
    // Newer folders name the modes; older ones have a flag for each.
    let modes: Vec<&str> = match fields.get("pooling_mode") {
        Some(Value::String(mode)) => vec![mode],
        Some(Value::Array(modes)) => modes.iter().filter_map(Value::as_str).collect(),
        _ => {
            fields.iter().filter(|(_, on)| **on == true).filter_map(|(f, _)| f.strip_prefix("pooling_mode_")).collect()
        }
    };
    match modes.as_slice() {
        ["mean" | "mean_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::Cls),
        ["max" | "max_tokens"] => Ok(Pooling::Max),
        [] => Err(Error::file(path, "it names no pooling mode")),
        _ => Err(Error::unsupported(path, "pooling", modes.join(" + "), "one of mean, cls, max")),
    }
}
