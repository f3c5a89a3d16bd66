//! A mock MCP server, over HTTP or stdio. Its one tool, `echo`, returns its `text` and the token
//! the server was given.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use claudegen::internals::disk;
use claudegen::internals::terminal::command_line;
use serde_json::{Value, json};

use super::server::{Body, Server};
use crate::support::Sandbox;

const SERVE: &str = "CLAUDEGEN_TEST_SERVE_MCP";

pub struct Mcp;

impl Mcp {
    /// Its token is the `Authorization` header.
    pub fn http() -> Server {
        Server::start(|received| {
            let token = received
                .headers
                .get("authorization")
                .map_or("", String::as_str);
            respond(&received.body, token).map_or(Body::Accepted, Body::Json)
        })
    }

    /// The path of a program that serves over stdio. Its token is the variable `TOKEN`.
    pub fn stdio(sandbox: &Sandbox) -> PathBuf {
        // The server is this test, started once more. The test runner talks on stdout, so the
        // server answers on stderr.
        let script = format!(
            "#!/bin/sh\n{SERVE}=1 exec {} 2>&1 >/dev/null\n",
            command_line(super::this_test())
        );
        let path = sandbox.outside("mock-mcp-server");
        fs::write(&path, script).unwrap();
        fs::set_permissions(&path, disk::permissions(0o755).unwrap()).unwrap();
        path
    }
}

pub(super) fn is_stdio_server() -> bool {
    env::var_os(SERVE).is_some()
}

pub(super) fn serve_stdio() {
    let token = env::var("TOKEN").unwrap_or_default();
    for line in io::stdin().lines().map_while(Result::ok) {
        if let Some(response) = respond(&serde_json::from_str(&line).unwrap(), &token) {
            io::stderr()
                .write_all(format!("{response}\n").as_bytes())
                .unwrap();
        }
    }
}

/// `None` for a notification.
fn respond(request: &Value, token: &str) -> Option<Value> {
    let id = request.get("id")?;
    let params = &request["params"];
    let result = match request["method"].as_str()? {
        "initialize" => {
            json!({"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}},
            "serverInfo": {"name": "mock", "version": "1"}})
        }
        "tools/list" => json!({"tools": [{"name": "echo", "description": "Returns its text",
            "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}}}]}),
        "tools/call" => {
            let text = format!(
                "{} {token}",
                params["arguments"]["text"].as_str().unwrap_or_default()
            );
            json!({"content": [{"type": "text", "text": text.trim()}]})
        }
        _ => {
            return Some(json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32601,
                    "message": "no such method"}}));
        }
    };
    Some(json!({"jsonrpc": "2.0", "id": id, "result": result}))
}
