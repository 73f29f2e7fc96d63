//! Tests of the client, the explainer and the judge, on loopback mocks and on a real server.

mod budget;
mod claims;
mod client;
mod context;
mod embeddings;
mod explain;
mod failures;
mod judge;
mod mock;
mod real_server;
mod stored;
