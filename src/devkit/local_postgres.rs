//! A private PostgreSQL server in a directory, for `hookpost dev` and the tests.
//!
//! It listens on 127.0.0.1 alone, asks for a password, and never outlives this process.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::{OpenOptionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, Uid, User};

use crate::devkit::watchdog::Watchdog;
use crate::schema::OLDEST_POSTGRES;

/// A directory with `postgres`, `initdb` and the other server programs.
#[derive(Clone, Debug)]
pub struct Programs {
    pub directory: PathBuf,
    pub major: u32,
}

impl Programs {
    /// The programs in `HOOKPOST_PG_BIN`, or else the first that are installed. Data can only be
    /// read by the `major` version that wrote it.
    pub fn find(major: Option<u32>) -> Result<Self> {
        let suits =
            |found: &Self| major.map_or(found.major >= OLDEST_POSTGRES, |m| found.major == m);
        let wanted = match major {
            Some(major) => format!("PostgreSQL {major}, which made the existing data"),
            None => format!("PostgreSQL {OLDEST_POSTGRES} or later"),
        };
        match env::var_os("HOOKPOST_PG_BIN").filter(|value| !value.is_empty()) {
            Some(directory) => Self::at(directory.as_ref()).filter(suits).with_context(|| {
                format!(
                    "HOOKPOST_PG_BIN: {} does not have the server programs of {wanted}",
                    directory.display()
                )
            }),
            None => usual_directories()
                .iter()
                .filter_map(|directory| Self::at(directory))
                .find(suits)
                .with_context(|| {
                    format!(
                        "cannot find {wanted}. Install it (apt install postgresql, dnf install \
                         postgresql-server postgresql-contrib, brew install postgresql), or set \
                         HOOKPOST_PG_BIN to the directory that has initdb"
                    )
                }),
        }
    }

    fn at(directory: &Path) -> Option<Self> {
        let initdb = directory.join("initdb").canonicalize().ok()?;
        let directory = initdb.parent()?.to_owned();
        let output = Command::new(directory.join("postgres"))
            .arg("--version")
            .output()
            .ok()?;
        // "postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)"
        let major = String::from_utf8_lossy(&output.stdout)
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|digits| digits.parse().ok())?;
        Some(Self { directory, major })
    }
}

/// The PATH, then the places where packages keep the server programs off it, newest first.
fn usual_directories() -> Vec<PathBuf> {
    let mut directories: Vec<_> =
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    for (parent, prefix) in [
        ("/usr/lib/postgresql", ""),
        ("/usr", "pgsql-"),
        ("/opt/homebrew/opt", "postgresql"),
        ("/usr/local/opt", "postgresql"),
        ("/Applications/Postgres.app/Contents/Versions", ""),
    ] {
        let mut versions: Vec<_> = fs::read_dir(parent)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
            .map(|entry| entry.path().join("bin"))
            .collect();
        versions.sort();
        directories.extend(versions.into_iter().rev());
    }
    directories
}

/// The user that runs the server in root's place, since PostgreSQL refuses to run as root.
pub fn stand_in_user() -> Result<Option<User>> {
    if !Uid::effective().is_root() {
        return Ok(None);
    }
    let user = User::from_name("nobody")?;
    user.context("PostgreSQL does not run as root, and there is no user \"nobody\"")
        .map(Some)
}

/// The directory holds `data/`, `password`, `port` and `log`.
pub struct LocalPostgres {
    /// Further variables for the server.
    pub environment: Vec<(&'static str, OsString)>,
    directory: PathBuf,
    programs: Programs,
    user: Option<User>,
    password: String,
    port: u16,
    server: Option<(Child, Watchdog)>,
}

impl LocalPostgres {
    /// Prepares the directory. Nothing runs until [`Self::start`].
    pub fn open(directory: &Path) -> Result<Self> {
        let made_by = fs::read_to_string(directory.join("data/PG_VERSION")).ok();
        let programs = Programs::find(made_by.and_then(|major| major.trim().parse().ok()))?;
        fs::create_dir_all(directory)
            .with_context(|| format!("cannot create {}", directory.display()))?;
        let port = fs::read_to_string(directory.join("port")).unwrap_or_default();
        let mut this = Self {
            environment: Vec::new(),
            directory: directory.canonicalize()?,
            programs,
            user: stand_in_user()?,
            password: String::new(),
            port: port.trim().parse().unwrap_or(0),
            server: None,
        };
        this.hand_over(directory)?;
        if !directory.join("password").exists() {
            this.write_file("password", &uuid::Uuid::new_v4().simple().to_string())?;
        }
        this.password = fs::read_to_string(directory.join("password"))?
            .trim()
            .into();
        Ok(this)
    }

    /// Starts the server with these `name=value` settings, making its data on first use.
    /// It keeps its last port if that is free.
    pub fn start(&mut self, settings: &[&str]) -> Result<()> {
        if !self.directory.join("data").exists() {
            self.initialise()?;
        }
        loop {
            self.port = TcpListener::bind(("127.0.0.1", self.port))
                .or_else(|_| TcpListener::bind(("127.0.0.1", 0)))?
                .local_addr()?
                .port();
            if self.launch(settings)? {
                return Ok(fs::write(
                    self.directory.join("port"),
                    self.port.to_string(),
                )?);
            }
            let log = fs::read_to_string(self.log_path())?;
            // Another process can take the port between the look and the launch.
            if !log.contains("Address already in use") {
                bail!("PostgreSQL did not start:\n{}", log.trim_end());
            }
        }
    }

    /// Signals the server and waits for its end: SIGINT is a clean stop, SIGQUIT a crash.
    pub fn stop(&mut self, signal: Signal) {
        if let Some((mut server, _watchdog)) = self.server.take() {
            let _ = kill(Pid::from_raw(server.id().cast_signed()), signal);
            let _ = server.wait();
        }
    }

    /// A URL with the server's one password. The superuser is `postgres`.
    pub fn url(&self, user: &str, database: &str) -> String {
        let (password, port) = (&self.password, self.port);
        format!("postgres://{user}:{password}@127.0.0.1:{port}/{database}")
    }

    pub fn password(&self) -> &str {
        &self.password
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn programs(&self) -> &Programs {
        &self.programs
    }

    pub fn log_path(&self) -> PathBuf {
        self.directory.join("log")
    }

    /// Writes a file in the directory that only the server's user can read.
    pub fn write_file(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.directory.join(name);
        OpenOptions::new()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(0o600)
            // The directory may belong to the stand-in user, whose links root must not follow.
            .custom_flags(nix::libc::O_NOFOLLOW)
            .open(&path)?
            .write_all(text.as_bytes())?;
        self.hand_over(&path)?;
        Ok(path)
    }

    /// Runs one of the programs as the server's user, with `flag` set to the directory's `file`.
    pub fn command(&self, program: &str, paths: &[(&str, &str)]) -> Result<Command> {
        let program = self.programs.directory.join(program);
        let (mut command, directory) = if self.user.is_some() && cfg!(target_os = "linux") {
            // The stand-in may be barred from a parent directory, such as /root. It gets there
            // through an open descriptor, so that no permission has to be loosened.
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", r#"exec "$@" 9<&0 </dev/null"#, "sh"]);
            shell.arg(program).stdin(File::open(&self.directory)?);
            (shell, Path::new("/proc/self/fd/9"))
        } else {
            let mut direct = Command::new(program);
            direct.stdin(Stdio::null());
            (direct, self.directory.as_path())
        };
        if let Some(user) = &self.user {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        for (flag, file) in paths {
            command.arg(flag).arg(directory.join(file));
        }
        // No PG* variable meant for another server may reach this one.
        command.env_clear().env("LC_ALL", "C").current_dir("/");
        command.envs(env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
        Ok(command)
    }

    fn hand_over(&self, path: &Path) -> Result<()> {
        if let Some(user) = &self.user {
            chown(path, Some(user.uid.as_raw()), Some(user.gid.as_raw()))
                .with_context(|| format!("cannot give {} to {}", path.display(), user.name))?;
        }
        Ok(())
    }

    fn initialise(&self) -> Result<()> {
        // Made under another name, so that an interrupted start leaves no half of a database.
        let unfinished = self.directory.join("data.new");
        let _ = fs::remove_dir_all(&unfinished);
        let output = self
            .command("initdb", &[("-D", "data.new"), ("--pwfile", "password")])?
            .args(["--username=postgres", "--auth=password", "--no-sync"])
            .args(["--encoding=UTF8", "--locale=C"])
            .output()?;
        ensure!(
            output.status.success(),
            "initdb failed: {}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        Ok(fs::rename(unfinished, self.directory.join("data"))?)
    }

    /// Whether the server came up.
    fn launch(&mut self, settings: &[&str]) -> Result<bool> {
        let log = OpenOptions::new()
            .append(true)
            .open(self.write_file("log", "")?)?;
        let mut command = self.command("postgres", &[("-D", "data")])?;
        command.args(["-h", "127.0.0.1", "-k", "", "-p", &self.port.to_string()]);
        command.envs(self.environment.clone());
        for setting in settings {
            command.args(["-c", setting]);
        }
        // In its own group, it outlasts a Ctrl-C until the worker has reported its last results.
        command
            .process_group(0)
            .stdout(log.try_clone()?)
            .stderr(log);
        let mut server = command.spawn()?;
        let watchdog = Watchdog::signalling(server.id(), Signal::SIGINT)?;
        while server.try_wait()?.is_none() {
            if self.is_ready(server.id()) {
                self.server = Some((server, watchdog));
                return Ok(true);
            }
            thread::sleep(Duration::from_millis(20));
        }
        Ok(false)
    }

    /// As `pg_ctl` tells: the lock file's first line is the process id, and its eighth the state.
    fn is_ready(&self, pid: u32) -> bool {
        let lock = fs::read_to_string(self.directory.join("data/postmaster.pid"));
        let lock = lock.unwrap_or_default();
        let mut lines = lock.lines().map(str::trim);
        lines.next() == Some(&pid.to_string()) && matches!(lines.nth(6), Some("ready" | "standby"))
    }
}

impl Drop for LocalPostgres {
    fn drop(&mut self) {
        self.stop(Signal::SIGINT);
    }
}
