//! What an encryption key costs with many webhooks: the first encryption, a rotation and a drain.

use std::time::{Duration, Instant};

use anyhow::Result;
use hookpost_secrets::{Key, Keys};
use tokio::time::sleep;

use crate::drain::{Drains, Task, USUAL};
use crate::figures::Runs;
use crate::stage::Stage;
use crate::system::{Kind, System};

pub async fn beside_clear(stage: &Stage) -> Result<()> {
    let accounts = stage.args.count(100_000);
    let clear = System::install(stage, Kind::Hookpost).await?;
    let mut encrypted = System::install_in(stage, Kind::Hookpost, "encrypted").await?;
    for system in [&clear, &encrypted] {
        system
            .add_webhooks("account", accounts, 1, "/hooks")
            .await?;
    }

    let (old, new) = (Key::generate(), Key::generate());
    let seconds = seconds_to_encrypt(&mut encrypted, &old).await?;
    Runs::once(seconds).print(&format!("encrypting {accounts} webhooks"), "s");
    let seconds = seconds_to_encrypt(&mut encrypted, &format!("{new},{old}")).await?;
    Runs::once(seconds).print("moving them to a new key", "s");

    seconds_in_the_clear(&encrypted)
        .await?
        .print("a new webhook's time in the clear", "s");

    let mut task = USUAL;
    task.accounts = accounts;
    let [mut with, mut without]: [Drains; 2] = Default::default();
    for _ in 0..stage.args.runs {
        drain(&mut with, &encrypted, task).await?;
        drain(&mut without, &clear, task).await?;
    }
    with.print_beside("with a key", "without a key", &without);
    stage.drop_database("encrypted").await
}

async fn seconds_in_the_clear(system: &System<'_>) -> Result<Runs> {
    let (_worker, mut runs) = (system.start_worker().await?, Runs::default());
    let is_left = "select exists (select from hookpost_private.webhooks where encrypted_with = '' and deleted_at is null)";
    for _ in 0..3 * system.stage.args.runs {
        system.add_webhooks("new", 1, 1, "/hooks").await?;
        let began = Instant::now();
        while system.client.query_one(is_left, &[]).await?.get(0) {
            sleep(Duration::from_millis(20)).await;
        }
        runs.push(began.elapsed().as_secs_f64());
    }
    Ok(runs)
}

/// It clears up afterwards, or autovacuum would do that during the other's run.
async fn drain(drains: &mut Drains, system: &System<'_>, task: Task) -> Result<()> {
    drains.add(system, task).await?;
    Ok(system.client.batch_execute("vacuum analyze").await?)
}

/// From a worker's start until all secrets are under its first key.
async fn seconds_to_encrypt(system: &mut System<'_>, keys: &str) -> Result<f64> {
    // The worker before was killed, and would count as alive for a while.
    system
        .client
        .batch_execute("delete from hookpost_private.workers")
        .await?;
    system.worker_flags = vec!["--encryption-key".into(), keys.into()];
    let keys: Keys = keys.parse()?;
    let id = keys.ids()[0];
    let is_left =
        "select exists (select from hookpost_private.webhooks where encrypted_with <> $1)";
    let (began, _worker) = (Instant::now(), system.start_worker().await?);
    while system.client.query_one(is_left, &[&id]).await?.get(0) {
        sleep(Duration::from_millis(500)).await;
    }
    let seconds = began.elapsed().as_secs_f64();
    let others = "select count(*) from hookpost_private.secret_values where value ->> 'key' is distinct from $1";
    let others: i64 = system.client.query_one(others, &[&id]).await?.get(0);
    anyhow::ensure!(others == 0, "{others} secrets are not under the key");
    Ok(seconds)
}
