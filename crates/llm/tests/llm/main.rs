//! Tests of the client and the explainer, on loopback mocks and on a real server.

mod budget;
mod claims;
mod client;
mod explain;
mod failures;
mod mock;
mod real_server;
