//! Requests to the hub.

use std::fmt::Display;
use std::io::{BufReader, Read};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use ureq3::http::Response;
use ureq3::tls::{Certificate, TlsConfig};
use ureq3::{Agent, Body};
use url::Url;

use super::{environment, is_commit, proxy};
use crate::error::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
const MOST_REDIRECTS: usize = 10;

/// A commit and its files.
#[derive(Deserialize)]
pub(super) struct Listing {
    pub(super) sha: String,
    pub(super) siblings: Vec<Sibling>,
}

#[derive(Deserialize)]
pub(super) struct Sibling {
    pub(super) rfilename: String,
}

/// Asks about one model.
pub(super) struct Client {
    name: String,
    endpoint: String,
}

impl Client {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), endpoint: environment::endpoint() }
    }

    pub(super) fn list(&self, revision: &str) -> Result<Listing> {
        let reply = self.get(&format!("api/models/{}/revision/{revision}", self.name), |status| match status {
            401 | 403 | 404 => Error::UnknownModel { name: self.name.clone(), endpoint: self.shown_endpoint(), status },
            _ => self.failure(format!("HTTP {status}")),
        })?;
        serde_json::from_reader::<_, Listing>(BufReader::new(reply))
            .ok()
            .filter(|listing| is_commit(&listing.sha))
            .ok_or_else(|| self.failure("the reply was not a list of the model's files"))
    }

    pub(super) fn download(&self, commit: &str, file: &str) -> Result<Box<dyn Read>> {
        self.get(&format!("{}/resolve/{commit}/{file}", self.name), |status| match status {
            401 | 403 => self.failure(format!("HTTP {status} for {file} (a gated model needs HF_TOKEN)")),
            _ => self.failure(format!("HTTP {status} for {file}")),
        })
    }

    pub(super) fn failure(&self, reason: impl Display) -> Error {
        Error::Download { name: self.name.clone(), endpoint: self.shown_endpoint(), reason: reason.to_string() }
    }

    /// Follows redirects itself, since each host has its own proxy and only the endpoint may see the token.
    fn get(&self, route: &str, refused: impl FnOnce(u16) -> Error) -> Result<Box<dyn Read>> {
        if environment::is_offline() {
            return Err(Error::Offline { name: self.name.clone(), cache: environment::cache() });
        }
        let mut url = Url::parse(&format!("{}/{route}", self.endpoint.trim_end_matches('/')))
            .map_err(|cause| self.failure(format!("HF_ENDPOINT is not a URL ({cause})")))?;
        let (hub, token) = (url.origin(), environment::token());
        for _ in 0..=MOST_REDIRECTS {
            let reply = self.send(&url, token.as_deref().filter(|_| url.origin() == hub))?;
            let location = reply.headers().get("location").and_then(|location| url.join(location.to_str().ok()?).ok());
            match (reply.status(), location) {
                (status, _) if status.is_success() => return Ok(Box::new(reply.into_body().into_reader())),
                (status, Some(location)) if status.is_redirection() => url = location,
                (status, _) => return Err(refused(status.as_u16())),
            }
        }
        Err(self.failure("too many redirects"))
    }

    fn send(&self, url: &Url, token: Option<&str>) -> Result<Response<Body>> {
        let config = Agent::config_builder()
            .proxy(proxy::for_url(url).map_err(|problem| self.failure(problem))?)
            .tls_config(system_trust())
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(environment::silence_timeout()));
        let mut request = config.build().new_agent().get(url.as_str());
        if let Some(token) = token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        request.call().map_err(|error| match error {
            // Its message quotes the URL, which may hold a secret.
            ureq3::Error::BadUri(_) => self.failure("the address is not that of an HTTP server"),
            error => self.failure(error),
        })
    }

    /// The endpoint without any user name and password.
    fn shown_endpoint(&self) -> String {
        self.endpoint.rsplit('@').next().unwrap_or_default().to_owned()
    }
}

/// A hospital's proxy signs with a root that only the system has.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc adds minutes to a first build")]
fn system_trust() -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().unwrap_or_default();
    TlsConfig::builder()
        .root_certs(roots.iter().map(|root| Certificate::from_der(root).to_owned()).into())
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build()
}
