//! A worker with more receivers than it may have sockets.

use std::process::Command;

use nix::sys::resource::{Resource, getrlimit, setrlimit};

use crate::support::{ACCOUNT, App, Peer, Process, Wire, tool};

/// The command, under a hard limit on open files.
fn limited(command: &Command, open_files: u64) -> Command {
    let mut shell = Command::new(tool("bash"));
    shell
        .args([
            "-c",
            &format!(r#"ulimit -n {open_files} && exec "$0" "$@""#),
        ])
        .arg(command.get_program())
        .args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell
}

#[tokio::test]
async fn no_attempt_fails_for_want_of_a_socket_with_200_receivers() {
    send_to_three_receivers_a_slot(64).await;
}

#[tokio::test]
#[ignore = "full: 3,000 receivers"]
async fn no_attempt_fails_for_want_of_a_socket_with_3000_receivers() {
    let (_, hard) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, hard.min(10_240), hard).unwrap();
    send_to_three_receivers_a_slot(1024).await;
}

async fn send_to_three_receivers_a_slot(concurrency: u64) {
    let mut receivers = Vec::new();
    for _ in 0..3 * concurrency {
        receivers.push(Wire::start(|peer: Peer| peer.always(Peer::OK)).await);
    }

    for (open_files, is_warned) in [(2 * concurrency, false), (concurrency, true)] {
        let app = App::without_worker().await;
        for (number, receiver) in receivers.iter().enumerate() {
            let account = format!("{ACCOUNT}{number}");
            app.create_webhook(&account, &receiver.url(), "").await;
        }
        let command = app.worker_command(&["--concurrency", &concurrency.to_string()]);
        let worker = Process::spawn(limited(&command, open_files));

        for round in 1..=2 {
            app.run("select hookpost.emit(id, 'a', '{}') from hookpost.accounts")
                .await;
            let sql = "select count(*) >= $1 from hookpost.attempts";
            app.wait_for(sql, &[&(round * receivers.len() as i64)])
                .await;
        }

        let errors = "select distinct error from hookpost.attempts where status_code is null";
        assert_eq!(app.all::<String>(errors, &[]).await, [""; 0]);
        let log = worker.log();
        assert!(!log.contains("Too many open files"), "{log}");
        assert_eq!(log.contains("raise the limit"), is_warned, "{log}");
    }
}
