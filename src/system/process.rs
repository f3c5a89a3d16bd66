//! Running a child to its end or its deadline, and leaving nothing of it behind.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::Duration;

/// Output past this much is read and dropped.
const MAX_OUTPUT_BYTES: u64 = 32 * 1024 * 1024;
/// How long to wait for output that something which outlived the child is holding open.
const DRAIN: Duration = Duration::from_secs(1);
const INTERRUPTED: i32 = 130;

static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Killed,
    TimedOut,
}

#[derive(Clone, Debug)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

/// Runs `command` on `input`. It and all it started are killed at the deadline, or if we are
/// interrupted.
pub fn run(command: &mut Command, input: &[u8], deadline: Duration) -> io::Result<Finished> {
    kill_children_on_interrupt();
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = {
        let mut running = running();
        let child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        running.push(child.id());
        child
    };
    let id = child.id();
    if let Some(mut stdin) = child.stdin.take() {
        let input = input.to_vec();
        // A child may exit without reading its input, which is no fault.
        thread::spawn(move || stdin.write_all(&input));
    }
    let streams = [collect(child.stdout.take()), collect(child.stderr.take())];
    let (sender, exit) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait()));

    let waited = exit.recv_timeout(deadline);
    if waited.is_err() {
        kill_tree(id);
    }
    let [stdout, stderr] = streams.map(|chunks| {
        let bytes: Vec<u8> = std::iter::from_fn(|| chunks.recv_timeout(DRAIN).ok())
            .flatten()
            .collect();
        String::from_utf8_lossy(&bytes).into_owned()
    });
    running().retain(|running| *running != id);
    let ending = match waited {
        Ok(status) => status?.code().map_or(Ending::Killed, Ending::Exited),
        Err(RecvTimeoutError::Timeout) => Ending::TimedOut,
        Err(RecvTimeoutError::Disconnected) => Ending::Killed,
    };
    Ok(Finished {
        ending,
        stdout,
        stderr,
    })
}

/// A command line for the platform's own shell.
pub fn shell(command_line: &str) -> Command {
    let (program, flag) = if cfg!(windows) {
        ("cmd", "/C")
    } else {
        ("/bin/sh", "-c")
    };
    let mut command = Command::new(program);
    command.args([flag, command_line]);
    command
}

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn collect(stream: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, chunks) = mpsc::channel();
    thread::spawn(move || {
        let mut kept = stream?.take(MAX_OUTPUT_BYTES);
        let mut buffer = [0; 16 * 1024];
        while let Ok(length @ 1..) = kept.read(&mut buffer) {
            sender.send(buffer[..length].to_vec()).ok()?;
        }
        io::copy(&mut kept.into_inner(), &mut io::sink()).ok()
    });
    chunks
}

fn kill_children_on_interrupt() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // Holding the list until we exit keeps any other thread from starting a new child.
        let _ = ctrlc::set_handler(|| {
            let running = running();
            for id in running.iter() {
                kill_tree(*id);
            }
            std::process::exit(INTERRUPTED);
        });
    });
}

#[cfg(unix)]
fn kill_tree(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = i32::try_from(id).ok().and_then(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_tree(id: u32) {
    let _ = Command::new("taskkill")
        .args(["/F", "/T", "/PID", &id.to_string()])
        .output();
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn gives_input_and_collects_output() {
        let done = run(
            &mut shell("cat; echo oops >&2; exit 3"),
            b"hello",
            Duration::from_secs(60),
        )
        .unwrap();
        assert_eq!(
            (done.ending, done.stdout.as_str(), done.stderr.as_str()),
            (Ending::Exited(3), "hello", "oops\n")
        );
    }

    #[test]
    fn a_child_past_its_deadline_is_killed() {
        assert_eq!(
            run(&mut shell("sleep 600"), b"", Duration::from_millis(20))
                .unwrap()
                .ending,
            Ending::TimedOut
        );
    }
}
