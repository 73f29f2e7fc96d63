//! One HTTP exchange.

use std::error::Error as _;
use std::io::{self, Read};
use std::thread;
use std::time::Duration;

use super::endpoint::Endpoint;
use crate::Error;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const FIRST_WAIT: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const MAX_BODY_BYTES: usize = 4 << 20;

/// What the server sent, whatever its status. It has no `Debug`, since the body may echo the prompt.
pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) retry_after: Option<Duration>,
    pub(super) body: Vec<u8>,
}

/// An exchange that gave no whole reply.
pub(super) struct Fault {
    pub(super) error: Error,
    pub(super) may_pass: bool,
}

pub(super) struct Transport {
    agent: ureq::Agent,
    pub(super) endpoint: Endpoint,
    pub(super) timeout: Duration,
}

impl Transport {
    pub(super) fn new(endpoint: Endpoint, timeout: Duration) -> Result<Self, Error> {
        if timeout.is_zero() || timeout > LONGEST_TIMEOUT {
            return Err(Error::setting("timeout", "must be more than zero and at most a week"));
        }
        let agent = ureq::AgentBuilder::new()
            .try_proxy_from_env(false)
            .redirects(0)
            // Calls are far apart, so a kept connection would mostly be found closed.
            .max_idle_connections(0)
            .timeout_connect(timeout.min(CONNECT_TIMEOUT))
            .timeout(timeout)
            .user_agent(concat!("noteshift/", env!("CARGO_PKG_VERSION")))
            .build();
        Ok(Self { agent, endpoint, timeout })
    }

    /// Waits before another try, for as long as the server asked or else twice as long as the last time.
    pub(super) fn wait(&self, retries: u32, asked: Option<Duration>) {
        let backoff = FIRST_WAIT.saturating_mul(2u32.saturating_pow(retries));
        thread::sleep(asked.unwrap_or(backoff).min(LONGEST_WAIT).min(self.timeout));
    }

    pub(super) fn post(&self, body: &[u8]) -> Result<Reply, Fault> {
        let response = match self.endpoint.post(&self.agent).send_bytes(body) {
            Ok(response) | Err(ureq::Error::Status(_, response)) => response,
            Err(ureq::Error::Transport(error)) => return Err(self.fault(&error)),
        };
        let (status, retry_after) = (response.status(), retry_after(&response));
        let mut body = Vec::new();
        let mut reader = response.into_reader().take(MAX_BODY_BYTES as u64 + 1);
        reader.read_to_end(&mut body).map_err(|error| self.broken(error.kind()))?;
        if body.len() > MAX_BODY_BYTES {
            return Err(Fault { error: Error::TooLarge { status, limit: MAX_BODY_BYTES }, may_pass: false });
        }
        Ok(Reply { status, retry_after, body })
    }

    /// ureq's own message is never passed on: it quotes the whole URL, and sometimes the server.
    fn fault(&self, error: &ureq::Transport) -> Fault {
        let source = error.source().and_then(|source| source.downcast_ref::<io::Error>());
        match (error.kind(), source) {
            (ureq::ErrorKind::Io, Some(source)) => self.broken(source.kind()),
            // Nothing has been sent yet, so the cause is safe to show. Invalid data is a failed TLS handshake.
            (ureq::ErrorKind::ConnectionFailed | ureq::ErrorKind::Dns, Some(source)) => {
                self.connection(source.to_string(), source.kind() != io::ErrorKind::InvalidData)
            }
            (kind, _) => self.connection(kind.to_string(), false),
        }
    }

    fn broken(&self, kind: io::ErrorKind) -> Fault {
        if matches!(kind, io::ErrorKind::TimedOut | io::ErrorKind::WouldBlock) {
            // A server that was too slow once will be too slow again, and may still be at work on this request.
            let error = Error::Timeout { endpoint: self.endpoint.to_string(), timeout: self.timeout };
            return Fault { error, may_pass: false };
        }
        self.connection(kind.to_string(), true)
    }

    fn connection(&self, cause: String, may_pass: bool) -> Fault {
        Fault { error: Error::Connection { endpoint: self.endpoint.to_string(), cause }, may_pass }
    }
}

/// The wait that the server asks for. A date is ignored, which leaves the usual backoff.
fn retry_after(response: &ureq::Response) -> Option<Duration> {
    let read = |header: &str, per_second: f64| {
        let value: f64 = response.header(header)?.trim().parse().ok()?;
        Duration::try_from_secs_f64(value / per_second).ok()
    };
    read("retry-after-ms", 1000.0).or_else(|| read("retry-after", 1.0))
}
