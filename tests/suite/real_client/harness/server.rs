//! A loopback HTTP server that answers through a closure and keeps what it was sent.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value;
use tiny_http::{Header, Response};

#[derive(Clone, Debug)]
pub struct Received {
    pub path: String,
    /// With their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

pub enum Body {
    Json(Value),
    Events(Vec<Value>),
    Accepted,
}

pub struct Server {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Server {
    /// Answers every POST with this JSON, as the endpoint of an `http` hook would.
    pub fn replying(json: Value) -> Self {
        Self::start(move |_| Body::Json(json.clone()))
    }

    /// It serves until the test's process ends.
    pub(super) fn start(mut answer: impl FnMut(&Received) -> Body + Send + 'static) -> Self {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let started = Self {
            url: format!("http://{}", server.server_addr()),
            received: Arc::default(),
        };
        let log = Arc::clone(&started.received);
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let Ok(body) = serde_json::from_reader(request.as_reader()) else {
                    let _ = request.respond(Response::empty(405));
                    continue;
                };
                let header = |header: &Header| {
                    (
                        header.field.to_string().to_lowercase(),
                        header.value.to_string(),
                    )
                };
                let headers = request.headers().iter().map(header).collect();
                let received = Received {
                    path: request.url().to_owned(),
                    headers,
                    body,
                };
                let (status, content_type, text) = match answer(&received) {
                    Body::Json(json) => (200, "application/json", json.to_string()),
                    Body::Events(events) => {
                        (200, "text/event-stream", events.iter().map(event).collect())
                    }
                    Body::Accepted => (202, "text/plain", String::new()),
                };
                log.lock().unwrap().push(received);
                let content_type = Header::from_bytes("content-type", content_type).unwrap();
                // The client may have hung up already.
                let _ = request.respond(
                    Response::from_data(text)
                        .with_status_code(status)
                        .with_header(content_type),
                );
            }
        });
        started
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

fn event(data: &Value) -> String {
    format!(
        "event: {}\ndata: {data}\n\n",
        data["type"].as_str().unwrap()
    )
}
