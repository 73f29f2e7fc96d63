//! The variables that `huggingface_hub` documents.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

/// Generous, because a mirror may stay silent while it fetches a large file for itself.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(300);

pub(super) fn endpoint() -> String {
    variable(&["HF_ENDPOINT"]).unwrap_or_else(|| "https://huggingface.co".to_owned())
}

pub(super) fn cache() -> PathBuf {
    path(&["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"]).unwrap_or_else(|| home().join("hub"))
}

pub(super) fn token() -> Option<String> {
    if is_on(&["HF_HUB_DISABLE_IMPLICIT_TOKEN"]) {
        return None;
    }
    let saved = || fs::read_to_string(path(&["HF_TOKEN_PATH"]).unwrap_or_else(|| home().join("token"))).ok();
    variable(&["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"]).or_else(|| trimmed(saved()?))
}

pub(super) fn is_offline() -> bool {
    is_on(&["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"])
}

pub(super) fn silence_timeout() -> Duration {
    let seconds = variable(&["HF_HUB_DOWNLOAD_TIMEOUT"]).and_then(|seconds| seconds.parse::<u32>().ok());
    seconds.filter(|&seconds| seconds > 0).map_or(SILENCE_TIMEOUT, |seconds| Duration::from_secs(seconds.into()))
}

/// The first of these that is set and not blank.
pub(super) fn variable(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| trimmed(env::var(name).ok()?))
}

fn home() -> PathBuf {
    let caches = || path(&["XDG_CACHE_HOME"]).unwrap_or_else(|| user_folder().join(".cache"));
    path(&["HF_HOME"]).unwrap_or_else(|| caches().join("huggingface"))
}

fn path(names: &[&str]) -> Option<PathBuf> {
    let path = PathBuf::from(variable(names)?);
    Some(path.strip_prefix("~").map_or(path.clone(), |rest| user_folder().join(rest)))
}

fn user_folder() -> PathBuf {
    env::home_dir().unwrap_or_default()
}

fn is_on(names: &[&str]) -> bool {
    variable(names).is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}

fn trimmed(value: String) -> Option<String> {
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}
