//! A real Squid, with the configuration that the guide prints.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

use hookpost::devkit::local_postgres::stand_in_user;

use super::{Process, Scratch, finish, free_port, tool};
use crate::docs::guides::blocks;

pub struct Squid {
    pub process: Process,
    pub port: u16,
    directory: Scratch,
}

impl Squid {
    pub const PASSWORD: &str = "s3cr:t/@ word";
    pub const ENCODED_PASSWORD: &str = "s3cr%3At%2F%40%20word";

    pub fn documented_configuration() -> String {
        blocks("guides/networks.md", "squid").swap_remove(0)
    }

    /// It takes loopback for a public network, so that it reaches the tests' receivers.
    pub async fn start() -> Self {
        Self::on(free_port()).await
    }

    pub async fn on(port: u16) -> Self {
        let configuration = Self::documented_configuration().replace(" 127.0.0.0/8", "");
        Self::with(&configuration, port).await
    }

    pub async fn with(configuration: &str, port: u16) -> Self {
        let directory = Scratch::default();
        let mut hash = Command::new(tool("openssl"));
        hash.args(["passwd", "-6", Self::PASSWORD]);
        let passwords = directory.join("passwords");
        fs::write(
            &passwords,
            format!("hookpost:{}", finish(hash).await.success()),
        )
        .unwrap();
        let (log, file) = (directory.join("log"), directory.join("squid.conf"));
        fs::write(&log, "").unwrap();
        let configuration = configuration
            .replace("http_port 3128", &format!("http_port 127.0.0.1:{port}"))
            .replace("/etc/squid/passwords", passwords.to_str().unwrap());
        let for_a_test = format!(
            "pid_filename none
             cache_log /dev/null
             access_log stdio:{}
             netdb_filename none
             pinger_enable off
             visible_hostname test",
            log.display()
        );
        fs::write(&file, configuration + &for_a_test).unwrap();

        let mut command = Command::new(tool("squid"));
        command
            .args(["-N", "-d1", "-n", &name(port), "-f"])
            .arg(file);
        command.current_dir(&*directory);
        if let Some(user) = stand_in_user().unwrap() {
            nix::unistd::chown(&log, Some(user.uid), None).unwrap();
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        let process = Process::spawn(command);
        process
            .wait_for_log("Accepting HTTP Socket connections")
            .await;
        Self {
            process,
            port,
            directory,
        }
    }

    pub fn url(&self) -> String {
        Self::url_at(self.port)
    }

    pub fn url_at(port: u16) -> String {
        format!(
            "http://hookpost:{}@127.0.0.1:{port}",
            Self::ENCODED_PASSWORD
        )
    }

    /// The method and target of each tunnel that has ended, and of each request that was passed on.
    pub fn granted(&self) -> Vec<String> {
        let log = fs::read_to_string(self.directory.join("log")).unwrap();
        let granted = log.lines().filter(|line| line.contains("/200 "));
        granted
            .map(|line| Vec::from_iter(line.split_whitespace().skip(5).take(2)).join(" "))
            .collect()
    }
}

/// Its shared memory goes by this name.
fn name(port: u16) -> String {
    format!("hookpost{port}")
}

impl Drop for Squid {
    fn drop(&mut self) {
        let prefix = name(self.port) + "-";
        for file in fs::read_dir("/dev/shm").into_iter().flatten().flatten() {
            if file.file_name().to_string_lossy().starts_with(&prefix) {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}
