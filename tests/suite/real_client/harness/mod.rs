//! Running the real client in a sandbox, inside a network namespace that holds only loopback.

mod mcp;
mod model;
mod observed;
mod server;
mod session;

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, thread};

pub use mcp::Mcp;
pub use model::{Answer, Model, Request, bash, call, read, write};
pub use observed::Observed;
pub use server::Server;
pub use session::Session;

use crate::support::{Run, Sandbox};

/// Set for the second run of a test, to the network namespace of the first.
const OUTER_NETWORK: &str = "CLAUDEGEN_TEST_OUTER_NETWORK";

/// Runs the body of a test, by starting that test again where there is no network but loopback.
pub fn isolated(body: impl FnOnce(&Client)) {
    if mcp::is_stdio_server() {
        return mcp::serve_stdio();
    }
    let path =
        env::var_os("CLAUDE_CODE_BINARY").expect("CLAUDE_CODE_BINARY names the client from npm");
    let path = fs::canonicalize(path).expect("CLAUDE_CODE_BINARY exists");
    let network = fs::read_link("/proc/self/ns/net").expect("network namespaces need Linux");
    if let Some(outer) = env::var_os(OUTER_NETWORK) {
        assert_ne!(network, outer, "the test still has the outer network");
        return body(&Client { path });
    }
    let mut again = Command::new("unshare");
    again.args([
        "--net",
        "--map-root-user",
        "sh",
        "-c",
        r#"ip link set lo up && exec "$@""#,
        "sh",
    ]);
    let run = Run::of(again.args(this_test()).env(OUTER_NETWORK, network), "");
    print!("{}{}", run.stdout, run.stderr);
    assert!(
        run.code == Some(0) && run.stdout.contains(" 1 passed;"),
        "it failed in its network namespace"
    );
}

/// The command line that runs the current test alone.
fn this_test() -> [String; 5] {
    let binary = env::current_exe().unwrap();
    [
        binary.to_str().unwrap(),
        thread::current().name().unwrap(),
        "--exact",
        "--ignored",
        "--nocapture",
    ]
    .map(Into::into)
}

/// The client under test. Only [`isolated`] hands one out.
pub struct Client {
    pub path: PathBuf,
}

impl Client {
    /// A `claude -p` session in the sandbox's project.
    pub fn session<'a>(&'a self, sandbox: &'a Sandbox) -> Session<'a> {
        Session::new(self, sandbox)
    }

    /// Any other use of the client, such as `mcp list`. The arguments are split as a shell would.
    pub fn run(&self, sandbox: &Sandbox, arguments: &str) -> Run {
        let model = Model::scripted([]);
        Run::of(
            model
                .connect(&mut sandbox.program(&self.path))
                .args(shlex::split(arguments).unwrap()),
            "",
        )
    }
}
