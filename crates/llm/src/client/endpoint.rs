//! Where requests go, and the credentials that go with them.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use crate::Error;

/// The URL and its credentials. `Display` and `Debug` show neither those nor the query, which may hold a key.
#[derive(Clone)]
pub(super) struct Endpoint {
    url: Url,
    credentials: Option<(&'static str, String)>,
}

impl Endpoint {
    pub(super) fn new(base_url: &str, route: &str, api_key: &str) -> Result<Self, Error> {
        let refuse = |cause: &dyn fmt::Display| {
            Error::setting("url", format!("must be a URL such as http://127.0.0.1:8080/v1 ({cause})"))
        };
        let mut url = Url::parse(base_url).map_err(|error| refuse(&error))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(refuse(&"it does not start with http:// or https://"));
        }
        let base = url.path().trim_end_matches('/').trim_end_matches(route);
        url.set_path(&format!("{base}{route}"));

        let api_key = api_key.trim();
        if !api_key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::setting("api_key", "must be printable ASCII with no spaces"));
        }
        let credentials = match (take_login(&mut url), api_key) {
            (None, "") => None,
            (Some(login), "") => Some(("Authorization", format!("Basic {login}"))),
            // Azure's classic form.
            (None, key) if url.path().contains("/openai/deployments/") => Some(("api-key", key.to_owned())),
            (None, key) => Some(("Authorization", format!("Bearer {key}"))),
            (Some(_), _) => return Err(Error::setting("api_key", "cannot be used with a user name in the URL")),
        };
        Ok(Self { url, credentials })
    }

    pub(super) fn post(&self, agent: &ureq::Agent) -> ureq::Request {
        let request = agent.request_url("POST", &self.url).set("Content-Type", "application/json");
        match &self.credentials {
            Some((header, value)) => request.set(header, value),
            None => request,
        }
    }
}

/// Moves `user:password` out of the URL, which ureq logs, and encodes it for basic authentication.
fn take_login(url: &mut Url) -> Option<String> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    url.set_password(None).and(url.set_username("")).expect("an HTTP URL has a host");
    Some(BASE64_STANDARD.encode(percent_decode_str(&login).collect::<Vec<u8>>()))
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url[..Position::AfterPath])
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
