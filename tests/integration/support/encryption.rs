//! Encryption keys, and the processes that have them.

use hookpost_verifier::Verifier;
use jiff::Timestamp;

use super::{App, Process, Request};

/// A key as `--encryption-key` takes it, and the id by which messages name it.
#[derive(Clone, Copy)]
pub struct Key {
    pub text: &'static str,
    pub id: &'static str,
}

pub const KEY: Key = Key {
    text: "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=",
    id: "630dcd29",
};
pub const OTHER_KEY: Key = Key {
    text: "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=",
    id: "66687aad",
};

pub fn key_list(keys: &[Key]) -> String {
    Vec::from_iter(keys.iter().map(|key| key.text)).join(",")
}

impl App {
    /// Returns once the database knows that it has these keys.
    #[must_use]
    pub async fn start_worker_with(&self, keys: &[Key]) -> Process {
        let known = self.count_workers_with(keys).await;
        let worker = match keys {
            [] => self.start_worker(&[]).await,
            _ => {
                self.start_worker(&["--encryption-key", &key_list(keys)])
                    .await
            }
        };
        super::until("the worker to report", async || {
            self.count_workers_with(keys).await > known
        })
        .await;
        worker
    }
}

impl Request {
    /// By a secret or a public key.
    #[track_caller]
    pub fn assert_signed(&self, secret: &str) {
        let now = Timestamp::now().as_second().cast_unsigned();
        let verifier = Verifier::new(&[secret]).unwrap();
        verifier.verify(&self.body, &self.headers, now).unwrap();
    }
}
