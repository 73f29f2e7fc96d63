//! A model's files on the Hugging Face hub, kept in the cache that Python's clients use too.
//!
//! `hf-hub` locates the cache, but its downloader is not used: it has no timeouts, and it needs `ETag` and
//! `X-Repo-Commit` headers on ranged replies, which some mirrors leave out.

use std::fmt::Display;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use hf_hub::api::RepoInfo;
use hf_hub::{Cache, Repo};

use crate::error::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// Generous, because a mirror may stay silent while it fetches a large file for itself.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(300);

/// One commit of one model. It touches the network only for a file about which the cache knows nothing.
pub(crate) struct Hub {
    client: Client,
    /// The model's folder in the cache.
    folder: PathBuf,
    commit: String,
    listing: Option<RepoInfo>,
}

impl Hub {
    /// Opens the cached commit of the model, or else the newest.
    pub(crate) fn open(name: &str) -> Result<Self> {
        let cache = Cache::from_env();
        let folder = cache.path().join(Repo::model(name.to_owned()).folder_name());
        let client = Client {
            name: name.to_owned(),
            endpoint: variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned()),
            token: variable("HF_TOKEN").or_else(|| cache.token()),
        };
        let reference = folder.join("refs/main");
        if let Some(commit) = fs::read_to_string(&reference).ok().filter(|commit| is_commit(commit)) {
            return Ok(Self { client, folder, commit, listing: None });
        }
        let listing = client.list("main")?;
        store(&reference, |file| file.write_all(listing.sha.as_bytes()).map_err(|e| Error::file(&reference, e)))?;
        Ok(Self { client, folder, commit: listing.sha.clone(), listing: Some(listing) })
    }

    pub(crate) fn commit(&self) -> &str {
        &self.commit
    }

    /// Where the file lies in the cache, or `None` if the model has no such file.
    pub(crate) fn find(&mut self, file: &str) -> Result<Option<PathBuf>> {
        let path = self.folder.join("snapshots").join(&self.commit).join(file);
        let absence = self.folder.join(".no_exist").join(&self.commit).join(file);
        if path.is_file() {
            return Ok(Some(path));
        }
        if absence.is_file() {
            return Ok(None);
        }
        // Only the hub's own list shows that a file is absent. A 404 might come from a proxy.
        let listing = match &self.listing {
            Some(listing) => listing,
            None => self.listing.insert(self.client.list(&self.commit)?),
        };
        if listing.siblings.iter().any(|sibling| sibling.rfilename == file) {
            self.client.download(&self.commit, file, &path)?;
            return Ok(Some(path));
        }
        store(&absence, |_| Ok(()))?;
        Ok(None)
    }

    /// Replaces a file of the cache with a fresh copy, and tells whether that worked.
    pub(crate) fn download_again(&self, path: &Path) -> bool {
        let snapshot = self.folder.join("snapshots").join(&self.commit);
        let file = std::path::absolute(snapshot).ok().zip(std::path::absolute(path).ok());
        let file = file.as_ref().and_then(|(snapshot, path)| path.strip_prefix(snapshot).ok()?.to_str());
        path.is_file() && file.is_some_and(|file| self.client.download(&self.commit, file, path).is_ok())
    }
}

/// Whether `name` has the form `model` or `owner/model`.
pub(crate) fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.splitn(2, '/').all(is_part)
}

fn is_commit(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Writes a file whole or not at all, so that a broken transfer or a second process cannot leave half of one.
fn store(path: &Path, write: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<()> {
    let unwritable = |error| Error::file(path, format!("{error}; set HF_HOME to a folder that can be written"));
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(unwritable)?;
    // `File::create_new` obeys the umask, so a cache that a team shares stays readable.
    let mut partial =
        tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path)).map_err(unwritable)?;
    write(partial.as_file_mut())?;
    partial.as_file().sync_all().map_err(unwritable)?;
    partial.persist(path).map(drop).map_err(|error| unwritable(error.error))
}

struct Client {
    name: String,
    endpoint: String,
    token: Option<String>,
}

impl Client {
    fn list(&self, revision: &str) -> Result<RepoInfo> {
        let reply = self.get(&format!("api/models/{}/revision/{revision}", self.name), |status| match status {
            401 | 403 | 404 => Error::UnknownModel { name: self.name.clone(), endpoint: self.shown_endpoint(), status },
            _ => self.failure(format!("HTTP {status}")),
        })?;
        serde_json::from_reader::<_, RepoInfo>(std::io::BufReader::new(reply))
            .ok()
            .filter(|listing| is_commit(&listing.sha))
            .ok_or_else(|| self.failure("the reply was not a list of the model's files"))
    }

    fn download(&self, commit: &str, file: &str, path: &Path) -> Result<()> {
        let mut reply = self.get(&format!("{}/resolve/{commit}/{file}", self.name), |status| match status {
            401 | 403 => self.failure(format!("HTTP {status} for {file} (a gated model needs HF_TOKEN)")),
            _ => self.failure(format!("HTTP {status} for {file}")),
        })?;
        store(path, |partial| match std::io::copy(&mut reply, partial) {
            Ok(_) => Ok(()),
            Err(error) if error.kind() == ErrorKind::StorageFull => {
                Err(Error::file(path, format!("{error}; make room, or set HF_HOME to another folder")))
            }
            Err(error) => Err(self.failure(format!("{error}, while saving {}", path.display()))),
        })
    }

    fn get(&self, route: &str, refused: impl FnOnce(u16) -> Error) -> Result<Box<dyn Read + Send + Sync>> {
        let mut request = ureq::builder()
            .try_proxy_from_env(true)
            .redirect_auth_headers(ureq::RedirectAuthHeaders::SameHost)
            .timeout_connect(CONNECT_TIMEOUT)
            .timeout_read(SILENCE_TIMEOUT)
            .build()
            .get(&format!("{}/{route}", self.endpoint.trim_end_matches('/')));
        if let Some(token) = &self.token {
            request = request.set("Authorization", &format!("Bearer {token}"));
        }
        match request.call() {
            Ok(reply) => Ok(reply.into_reader()),
            Err(ureq::Error::Status(status, _)) => Err(refused(status)),
            // ureq's own message quotes the URL and any bad header, and either may hold a secret.
            Err(ureq::Error::Transport(error)) => Err(self.failure(match std::error::Error::source(&error) {
                Some(cause) => format!("{}: {cause}", error.kind()),
                None => error.kind().to_string(),
            })),
        }
    }

    fn failure(&self, reason: impl Display) -> Error {
        Error::Download { name: self.name.clone(), endpoint: self.shown_endpoint(), reason: reason.to_string() }
    }

    /// The endpoint without any user name and password.
    fn shown_endpoint(&self) -> String {
        self.endpoint.rsplit('@').next().unwrap_or_default().to_owned()
    }
}
