//! A model's tokenizer files, and the casing that follows from them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::source::{Source, read_text, short_digest};

/// A tokenizer that has been read but not yet built, which is the slow part.
pub(crate) struct Vocabulary {
    pub(crate) path: PathBuf,
    pub(crate) contents: String,
    pub(crate) format: Format,
    pub(crate) lowercase: bool,
    pub(crate) strip_accents: bool,
    pub(crate) split_chinese: bool,
    /// Whether a byte-level tokenizer puts a space before a text, if its settings overrule its file.
    pub(crate) add_prefix_space: Option<bool>,
    /// Whether case is kept only because the entries have capitals.
    pub(crate) casing_inferred: bool,
    pub(crate) model_max_length: Option<usize>,
}

pub(crate) enum Format {
    /// `tokenizer.json`, and whether its own normaliser lower-cases.
    Json { lowercases: bool },
    /// `vocab.txt`, and the entries of `added_tokens.json` by id.
    Lines { added: BTreeMap<u32, String> },
    /// `vocab.json`, with `merges.txt` and the same.
    Merges { merges: String, added: BTreeMap<u32, String> },
}

#[derive(Default, Deserialize)]
struct Settings {
    do_lower_case: Option<bool>,
    strip_accents: Option<bool>,
    tokenize_chinese_chars: Option<bool>,
    add_prefix_space: Option<bool>,
    tokenizer_class: Option<String>,
    /// A float, because "no limit" is written as 10³⁰.
    model_max_length: Option<f64>,
}

#[derive(Deserialize)]
struct TokenizerJson {
    #[serde(default)]
    normalizer: Value,
    #[serde(default)]
    pre_tokenizer: Value,
}

impl Vocabulary {
    /// Casing comes from the first of these that speaks: the caller, a sentence-transformers stage that lower-cases,
    /// `tokenizer_config.json`, `tokenizer.json`, and whether the entries of `vocab.txt` have capitals.
    pub(crate) fn read(source: &mut Source, asked: Option<bool>, lowercase_first: bool) -> Result<Self> {
        let (settings, settings_path) = source.settings::<Settings>("tokenizer_config.json")?;
        let path = source.require(&["tokenizer.json", "vocab.txt", "vocab.json"])?;
        let contents = read_text(&path)?;

        let (mut normalizer, mut adds_space) = (Value::Null, None);
        let (format, stated) = if path.ends_with("tokenizer.json") {
            let json: TokenizerJson = serde_json::from_str(&contents).map_err(|error| Error::file(&path, error))?;
            let splitter = Some(&json.pre_tokenizer).filter(|splitter| splitter["type"] == "ByteLevel");
            (normalizer, adds_space) = (json.normalizer, splitter.map(|splitter| splitter["add_prefix_space"] == true));
            let lowercases = lowercases(&normalizer);
            if normalizer["type"] == "BertNormalizer" {
                (Format::Json { lowercases }, settings.do_lower_case.or(Some(lowercases)))
            } else if lowercases && asked == Some(false) {
                let problem = format!("cannot be false, because lower-casing is built into {}", path.display());
                return Err(Error::Setting { name: "lowercase", problem });
            } else {
                (Format::Json { lowercases }, Some(lowercases))
            }
        } else {
            let has_merges = path.ends_with("vocab.json");
            let known: &[_] =
                if has_merges { &["RobertaTokenizer"] } else { &["BertTokenizer", "DistilBertTokenizer"] };
            if let Some(class) = settings.tokenizer_class.filter(|class| !known.iter().any(|k| class.starts_with(k))) {
                let supported =
                    "BertTokenizer with a vocab.txt, RobertaTokenizer with a vocab.json, or a tokenizer.json";
                return Err(Error::unsupported(&settings_path, "tokenizer", class, supported));
            }
            let (added, _) = source.settings::<BTreeMap<String, u32>>("added_tokens.json")?;
            let added = added.into_iter().map(|(token, id)| (id, token)).collect();
            if has_merges {
                adds_space = Some(false);
                (Format::Merges { merges: read_text(&source.require(&["merges.txt"])?)?, added }, Some(false))
            } else {
                (Format::Lines { added }, settings.do_lower_case)
            }
        };

        let uncased = asked.or(stated).unwrap_or_else(|| !has_capitals(&contents));
        let lowercase = asked.unwrap_or(uncased || lowercase_first);
        Ok(Self {
            lowercase,
            // An uncased BERT tokenizer also strips accents, unless told otherwise.
            strip_accents: settings.strip_accents.or(normalizer["strip_accents"].as_bool()).unwrap_or(uncased),
            split_chinese: settings
                .tokenize_chinese_chars
                .or(normalizer["handle_chinese_chars"].as_bool())
                .unwrap_or(true),
            add_prefix_space: settings.add_prefix_space.filter(|&adds| adds_space == Some(!adds)),
            casing_inferred: !lowercase && asked.or(stated).is_none(),
            model_max_length: settings.model_max_length.map(|length| length as usize),
            path,
            contents,
            format,
        })
    }

    /// A digest of everything but `lowercase` that decides how text becomes tokens.
    pub(crate) fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&[self.strip_accents.into(), self.split_chinese.into()]).update(self.contents.as_bytes());
        if let Some(adds) = self.add_prefix_space {
            hasher.update(&[adds.into()]);
        }
        if let Format::Merges { merges, .. } = &self.format {
            hasher.update(merges.as_bytes());
        }
        if let Format::Lines { added } | Format::Merges { added, .. } = &self.format {
            for (id, token) in added {
                hasher.update(format!("\0{id} {token}").as_bytes());
            }
        }
        short_digest(&hasher)
    }
}

fn lowercases(normalizer: &Value) -> bool {
    normalizer["type"] == "Lowercase"
        || normalizer["lowercase"] == true
        || normalizer["normalizers"].as_array().is_some_and(|steps| steps.iter().any(lowercases))
}

/// Whether any entry other than a marker such as `[CLS]` or `<S>` has a capital letter.
fn has_capitals(vocabulary: &str) -> bool {
    vocabulary.lines().any(|entry| !entry.starts_with(['[', '<']) && entry.bytes().any(|b| b.is_ascii_uppercase()))
}
