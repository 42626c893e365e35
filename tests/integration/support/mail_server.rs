//! A real SMTP server that keeps what it receives: aiosmtpd, as `mail_server.py` sets it up.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::{Process, Scratch, eventually, free_port};

#[derive(Clone, Debug, Deserialize)]
pub struct Mail {
    pub from: String,
    pub to: Vec<String>,
    pub subject: String,
    pub text: String,
    /// Empty for plain text alone.
    pub html: String,
    pub message_id: String,
    /// The message as it was sent.
    pub raw: String,
}

pub struct MailServer {
    smtp_port: u16,
    process: Option<Process>,
    directory: Scratch,
}

impl MailServer {
    pub async fn start() -> Self {
        let mut server = Self::down();
        server.up(&[]).await;
        server
    }

    /// A server that has its address, but refuses connections until [`Self::up`].
    pub fn down() -> Self {
        let server = Self {
            smtp_port: free_port(),
            process: None,
            directory: Scratch::default(),
        };
        fs::write(server.mailbox(), "").unwrap();
        server
    }

    /// Starts the server with further flags. It still has the mail from before [`Self::stop`].
    pub async fn up(&mut self, flags: &[&str]) {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let python = root.join(".tools/python/bin/python");
        assert!(python.exists(), "run scripts/install-tools");
        let mut command = Command::new(python);
        command
            .arg(root.join("tests/integration/support/mail_server.py"))
            .arg(self.smtp_port.to_string())
            .arg(self.mailbox())
            .args(flags);
        let process = Process::spawn(command);
        process.wait_for_log("listening").await;
        self.process = Some(process);
    }

    pub fn stop(&mut self) {
        self.process = None;
    }

    pub fn smtp_port(&self) -> u16 {
        self.smtp_port
    }

    /// For `--smtp-url`.
    pub fn smtp_url(&self) -> String {
        format!("smtp://127.0.0.1:{}", self.smtp_port)
    }

    /// Waits until at least `count` mails have arrived, and returns all.
    pub async fn wait_for_mails(&self, count: usize) -> Vec<Mail> {
        eventually(&format!("{count} mails"), async || {
            Some(self.mails()).filter(|mails| mails.len() >= count)
        })
        .await
    }

    /// What has arrived so far, oldest first.
    pub fn mails(&self) -> Vec<Mail> {
        let mailbox = fs::read_to_string(self.mailbox()).unwrap();
        mailbox
            .split_inclusive('\n')
            .filter(|line| line.ends_with('\n'))
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn mailbox(&self) -> PathBuf {
        self.directory.join("mailbox")
    }
}
