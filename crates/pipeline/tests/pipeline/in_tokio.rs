//! The pipeline, with its HTTP client, inside a caller's async runtime.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::Arc;

use noteshift::Pipeline;
use noteshift::llm::{ChatClient, SirensExplainer};

/// The URL of a server that always gives this answer.
fn serve(answer: &str) -> String {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", server.local_addr().unwrap());
    let body = serde_json::json!({"choices": [{"message": {"content": answer}, "finish_reason": "stop"}]}).to_string();
    std::thread::spawn(move || {
        for mut connection in server.incoming().flatten() {
            write!(connection, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len())
                .unwrap();
            let _ = connection.read_to_end(&mut Vec::new());
        }
    });
    url
}

#[test]
fn it_runs_in_a_task_and_on_a_blocking_thread() {
    let url = serve("B has more sepsis.");
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let explainer = SirensExplainer::builder(ChatClient::builder(url, "").build().unwrap()).build().unwrap();
        let pipeline = Arc::new(Pipeline::builder().explainer(explainer).build().unwrap());
        let explain = move || {
            let (a, b) = noteshift::synth::demo(0);
            pipeline.explain(&a, &b)
        };
        let blocking = tokio::task::spawn_blocking(explain.clone());
        for shift in [tokio::spawn(async move { explain() }).await, blocking.await] {
            assert_eq!(&*shift.unwrap().unwrap().explanation, "B has more sepsis.");
        }
    });
}
