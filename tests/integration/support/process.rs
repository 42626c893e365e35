//! Child processes: the `hookpost` binary, and the servers that tests need.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::{env, io};

use hookpost::devkit::watchdog::Watchdog;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{PATIENCE, eventually};

/// The real binary, out of reach of the developer's own database and settings.
pub fn hookpost(arguments: &[&str]) -> Command {
    let other_build = env::var_os("HOOKPOST_TEST_BINARY");
    let mut command = Command::new(other_build.unwrap_or(env!("CARGO_BIN_EXE_hookpost").into()));
    clear_connection_variables(&mut command);
    command.args(arguments);
    command
}

pub(super) fn clear_connection_variables(command: &mut Command) {
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if ["PG", "HOOKPOST_", "DATABASE_URL", "AWS_"]
            .iter()
            .any(|start| text.starts_with(start))
            && text != "HOOKPOST_PG_BIN"
        {
            command.env_remove(name);
        }
    }
    // Where ~/.pgpass and ~/.postgresql would be.
    command.env("HOME", "/nonexistent");
}

/// A program from `.tools/bin`, where `./test` puts what it installs, or else from the PATH.
pub fn tool(name: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    [Path::new(env!("CARGO_MANIFEST_DIR")).join(".tools/bin")]
        .into_iter()
        .chain(env::split_paths(&path))
        .chain(["/usr/sbin".into()])
        .map(|directory| directory.join(name))
        .find(|program| program.exists())
        .unwrap_or_else(|| panic!("{name} is not installed: run scripts/install-tools"))
}

/// A port of 127.0.0.1 that was free a moment ago. It lies below the ports that the system hands
/// out by itself, so it stays free unless another test draws the same one.
pub fn free_port() -> u16 {
    std::iter::repeat_with(|| fastrand::u16(12_000..32_000))
        .find(|&port| std::net::TcpListener::bind(("127.0.0.1", port)).is_ok())
        .unwrap()
}

#[derive(Debug)]
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// The output of a command that must succeed.
    #[track_caller]
    pub fn success(self) -> String {
        assert!(
            self.status.success(),
            "{}\n{}{}",
            self.status,
            self.stdout,
            self.stderr
        );
        self.stdout
    }

    /// The error output of a command that must fail.
    #[track_caller]
    pub fn failure(self) -> String {
        assert!(
            !self.status.success(),
            "it succeeded:\n{}{}",
            self.stdout,
            self.stderr
        );
        self.stderr
    }
}

/// Runs a command to its end.
pub async fn finish(command: impl Into<tokio::process::Command>) -> Finished {
    let mut command = command.into();
    let output = tokio::time::timeout(PATIENCE, command.kill_on_drop(true).output()).await;
    let output = output.expect("the command did not end").unwrap();
    Finished {
        status: output.status,
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}

/// A running process. It is killed on drop, and its output is shown if the test fails.
pub struct Process {
    child: Mutex<Child>,
    log: Arc<Mutex<String>>,
    reader: JoinHandle<()>,
    _watchdog: Watchdog,
}

impl Process {
    pub fn spawn(mut command: Command) -> Self {
        let (output, input) = io::pipe().unwrap();
        command
            .stdin(Stdio::null())
            .stdout(input.try_clone().unwrap())
            .stderr(input);
        let child = command.spawn().unwrap();
        let log = Arc::new(Mutex::new(String::new()));
        let sink = log.clone();
        let reader = thread::spawn(move || {
            for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
                let mut log = sink.lock().unwrap();
                log.push_str(&String::from_utf8_lossy(&line));
                log.push('\n');
            }
        });
        let _watchdog = Watchdog::signalling(child.id(), Signal::SIGKILL).unwrap();
        Self {
            child: Mutex::new(child),
            log,
            reader,
            _watchdog,
        }
    }

    pub fn pid(&self) -> u32 {
        self.child.lock().unwrap().id()
    }

    /// Standard output and standard error so far.
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// Waits for a line that contains `text`, and returns it.
    pub async fn wait_for_log(&self, text: &str) -> String {
        eventually(&format!("{text:?} in the log"), async || {
            let has_ended = self.reader.is_finished();
            let line = self
                .log()
                .lines()
                .find(|line| line.contains(text))
                .map(str::to_owned);
            assert!(
                line.is_some() || !has_ended,
                "the process ended without logging {text:?}"
            );
            line
        })
        .await
    }

    pub fn is_running(&self) -> bool {
        self.child.lock().unwrap().try_wait().unwrap().is_none()
    }

    pub fn signal(&self, signal: Signal) {
        assert!(self.is_running(), "the process has ended");
        kill(Pid::from_raw(self.pid().cast_signed()), signal).unwrap();
    }

    /// Waits for the process to end, and for the last of its output.
    pub async fn exit(&self) -> ExitStatus {
        eventually("the process to end", async || {
            let status = self.child.lock().unwrap().try_wait().unwrap();
            status.filter(|_| self.reader.is_finished())
        })
        .await
    }

    /// SIGTERM, and the wait for a clean exit.
    pub async fn stop(&self) {
        self.signal(Signal::SIGTERM);
        let status = self.exit().await;
        assert!(status.success(), "{status}");
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(child) = self.child.get_mut() {
            let _ = child.kill();
            let _ = child.wait();
        }
        if thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            let tail = lines[lines.len().saturating_sub(40)..].join("\n");
            eprintln!("--- the end of a process's output ---\n{tail}");
        }
    }
}

/// Runs JavaScript with the repository's packages, and returns what it prints. The arguments are
/// `process.argv[1]` and on.
pub async fn node(script: &str, arguments: &[&str]) -> String {
    let mut command = Command::new("node");
    command
        .args(["-e", script, "--"])
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    finish(command).await.success().trim_end().to_owned()
}
