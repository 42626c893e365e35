//! A clock for database servers that a test can step, through libfaketime.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI64, Ordering};

use super::{Cluster, Scratch};

pub const HOUR: i64 = 3600;

pub struct Clock {
    directory: Scratch,
    offset: AtomicI64,
}

impl Default for Clock {
    fn default() -> Self {
        let clock = Self {
            directory: Scratch::default(),
            offset: AtomicI64::new(0),
        };
        clock.step(0);
        clock
    }
}

impl Clock {
    /// A server that runs on this clock once it is started.
    pub fn unstarted_cluster(&self) -> Cluster {
        let mut cluster = Cluster::unstarted();
        // Elsewhere, libfaketime is loaded in other ways, and the clock stays as it is.
        if !cfg!(target_os = "linux") {
            return cluster;
        }
        cluster.environment = vec![
            ("LD_PRELOAD", library().into()),
            ("FAKETIME_TIMESTAMP_FILE", self.file().into()),
            ("FAKETIME_NO_CACHE", OsString::from("1")),
            ("FAKETIME_DONT_FAKE_MONOTONIC", OsString::from("1")),
        ];
        cluster
    }

    /// Forward, or with a negative number back.
    pub fn step(&self, seconds: i64) {
        let offset = self.offset.fetch_add(seconds, Ordering::SeqCst) + seconds;
        // The servers read the file at any moment, so it is replaced whole.
        let next = self.directory.join("next");
        fs::write(&next, format!("{offset:+}\n")).unwrap();
        fs::rename(next, self.file()).unwrap();
    }

    fn file(&self) -> PathBuf {
        self.directory.join("offset")
    }
}

fn library() -> PathBuf {
    let debian = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    [&debian, "/usr/lib64", "/usr/lib", "/usr/local/lib"]
        .iter()
        .map(|directory| Path::new(directory).join("faketime/libfaketime.so.1"))
        .find(|library| library.exists())
        .expect("libfaketime is installed (apt install libfaketime)")
}
