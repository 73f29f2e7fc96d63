//! The stages of a sentence-transformers folder. A plain model is mean-pooled and not normalised.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::dense::Dense;
use crate::error::{Error, Result};
use crate::pooling::Pooling;
use crate::source::{Source, read_json, stays_inside};
use crate::windows::SMALLEST_WINDOW;

pub(crate) struct Stages {
    /// Whether the model came with a `modules.json`.
    pub(crate) listed: bool,
    pub(crate) pooling: Pooling,
    /// Whether the prompt's tokens are pooled with the note's.
    pub(crate) pools_prompt: bool,
    pub(crate) dense: Vec<Dense>,
    pub(crate) normalize: bool,
    /// What the model puts before every text unless it is told otherwise.
    pub(crate) prompt: Option<String>,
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

impl Module {
    fn is(&self, name: &str) -> bool {
        // The library has moved these classes between its own modules.
        self.class.strip_prefix("sentence_transformers.").and_then(|class| class.rsplit('.').next()) == Some(name)
    }
}

#[derive(Default, Deserialize)]
struct TransformerSettings {
    max_seq_length: Option<usize>,
    do_lower_case: Option<bool>,
}

#[derive(Default, Deserialize)]
struct ModelSettings {
    default_prompt_name: Option<String>,
    prompts: Option<BTreeMap<String, Option<String>>>,
}

impl Stages {
    /// Reads the stages, and leaves `source` in the folder that holds the transformer.
    pub(crate) fn read(source: &mut Source) -> Result<Self> {
        let modules = source.find("modules.json")?.map(|path| read_modules(&path)).transpose()?.unwrap_or_default();
        let ((mut pooling, mut pools_prompt), mut prompt, mut dense) = ((Pooling::Mean, true), None, Vec::new());
        if let [transformer, pooler, rest @ ..] = modules.as_slice() {
            prompt = read_prompt(source)?;
            source.enter(&pooler.path);
            (pooling, pools_prompt) = read_pooling(&source.require(&["config.json"])?)?;
            for module in rest.iter().filter(|module| module.is("Dense")) {
                source.enter(&module.path);
                dense.push(Dense::read(source)?);
            }
            source.enter(&transformer.path);
        }
        let (settings, path) = source.settings::<TransformerSettings>("sentence_bert_config.json")?;
        if settings.max_seq_length.is_some_and(|length| length < SMALLEST_WINDOW) {
            return Err(Error::file(&path, format!("`max_seq_length` must be at least {SMALLEST_WINDOW}")));
        }
        Ok(Self {
            listed: !modules.is_empty(),
            pooling,
            pools_prompt,
            dense,
            normalize: modules.last().is_some_and(|module| module.is("Normalize")),
            prompt,
            max_seq_length: settings.max_seq_length,
            lowercase_first: settings.do_lower_case.unwrap_or(false),
        })
    }

    /// The width of the vectors, from that of the transformer.
    pub(crate) fn width(&self, model: &str, pooled: usize) -> Result<usize> {
        self.dense.iter().try_fold(pooled, |width, Dense { inputs, outputs, .. }| {
            let problem = || format!("a Dense stage takes {inputs} numbers, but the stage before it gives {width}");
            if *inputs == width { Ok(*outputs) } else { Err(Error::file(Path::new(model), problem())) }
        })
    }
}

fn read_prompt(source: &mut Source) -> Result<Option<String>> {
    let (settings, path) = source.settings::<ModelSettings>("config_sentence_transformers.json")?;
    let Some(name) = settings.default_prompt_name else { return Ok(None) };
    let prompt = settings.prompts.unwrap_or_default().remove(&name);
    prompt.ok_or_else(|| Error::file(&path, format!("its default prompt `{name}` is not among its prompts")))
}

fn read_modules(path: &Path) -> Result<Vec<Module>> {
    let modules: Vec<Module> = read_json(path)?;
    for (index, module) in modules.iter().enumerate() {
        let is_in_order = match index {
            0 => module.is("Transformer"),
            1 => module.is("Pooling"),
            _ => module.is("Dense") || module.is("Normalize") && index + 1 == modules.len(),
        };
        if !is_in_order {
            let supported = "Transformer, Pooling, any Dense, Normalize, in order";
            return Err(Error::unsupported(path, "stage", &module.class, supported));
        }
        if !stays_inside(&module.path) {
            return Err(Error::file(path, format!("the stage path `{}` is not a subfolder", module.path)));
        }
    }
    if modules.len() < 2 {
        return Err(Error::file(path, "it must list a Transformer and a Pooling stage"));
    }
    Ok(modules)
}

/// The mode, and whether it takes in the prompt.
fn read_pooling(path: &Path) -> Result<(Pooling, bool)> {
    let fields: BTreeMap<String, Value> = read_json(path)?;
    // Newer folders name the modes; older ones have a flag for each.
    let modes: Vec<&str> = match fields.get("pooling_mode") {
        Some(Value::String(mode)) => vec![mode],
        Some(Value::Array(modes)) => modes.iter().filter_map(Value::as_str).collect(),
        _ => {
            fields.iter().filter(|(_, on)| **on == true).filter_map(|(f, _)| f.strip_prefix("pooling_mode_")).collect()
        }
    };
    let pooling = match modes.as_slice() {
        ["mean" | "mean_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::Cls),
        ["max" | "max_tokens"] => Ok(Pooling::Max),
        [] => Err(Error::file(path, "it names no pooling mode")),
        _ => Err(Error::unsupported(path, "pooling", modes.join(" + "), "one of mean, cls, max")),
    };
    Ok((pooling?, fields.get("include_prompt") != Some(&Value::Bool(false))))
}
