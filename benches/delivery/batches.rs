//! Batches beside single deliveries.

use anyhow::Result;
use serde_json::{Value, json};

use crate::drain::{Drains, Task, USUAL};
use crate::stage::Stage;
use crate::system::{Kind, System};

pub async fn beside_single(stage: &Stage) -> Result<()> {
    let one = |events| Task {
        events,
        accounts: 1,
        workers: 1,
    };
    let ordered = |size: i32| json!({"ordered": true, "batch_size": size});
    let [mut single, mut batched, mut plain, mut all_batched] = <[Drains; 4]>::default();
    for _ in 0..stage.args.runs {
        single
            .add(&changed(stage, "/hooks/100", ordered(1)).await?, one(30))
            .await?;
        batched
            .add(
                &changed(stage, "/hooks/100", ordered(500)).await?,
                one(30_000),
            )
            .await?;
        plain
            .add(&changed(stage, "/hooks", json!({})).await?, USUAL)
            .await?;
        all_batched
            .add(
                &changed(stage, "/hooks", json!({"batch_size": 100})).await?,
                USUAL,
            )
            .await?;
    }
    batched.print_beside(
        "one key, answers in 100 ms, batches of 500",
        "without batches",
        &single,
    );
    batched.peak_memory.print("  worker's peak memory", "MiB");
    all_batched.print_beside("100 webhooks, batches of 100", "the plain rate", &plain);
    Ok(())
}

/// The usual webhooks, with these fields.
pub async fn changed<'a>(stage: &'a Stage, path: &str, fields: Value) -> Result<System<'a>> {
    let system = System::usual(stage, Kind::Hookpost, path).await?;
    let change = "select hookpost.update_webhook(id, $1) from hookpost.webhooks";
    system.client.execute(change, &[&fields]).await?;
    Ok(system)
}
