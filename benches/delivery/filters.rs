//! What filters add to the cost of `emit`.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::figures::Runs;
use crate::load::Producers;
use crate::stage::Stage;
use crate::system::{Kind, System};
use crate::throughput::commit_rate;

/// Every event passes each filter, so that all runs store the same.
pub async fn beside_none(stage: &Stage) -> Result<()> {
    let plain = json!({"billable": true, "project": {"id": 4711}});
    let operators = json!({
        "minutes": {"$gte": 60, "$lt": 480},
        "project": {"id": {"$in": [7, 815, 4711]}},
        "tags": {"$contains": "review"},
        "$or": [{"invoice": {"$ne": null}}, {"billable": true}],
    });
    for fan_out in [1, 10] {
        let mut all = [&Value::Null, &plain, &operators].map(|filter| (filter, Runs::default()));
        for _ in 0..stage.args.runs {
            for (filter, rates) in &mut all {
                rates.push(emit_rate(stage, filter, fan_out).await?);
            }
        }
        let [none, plain, operators] = all.map(|(_, rates)| rates);
        none.print(&format!("32 clients, fan-out {fan_out}, no filter"), "/s");
        plain.print("  a plain filter", "/s");
        plain.print_ratio("    that / no filter", &none);
        operators.print("  a filter with six operators", "/s");
        operators.print_ratio("    that / no filter", &none);
        operators.print_ratio("    that / the plain filter", &plain);
    }
    Ok(())
}

async fn emit_rate(stage: &Stage, filter: &Value, fan_out: usize) -> Result<f64> {
    let system = System::install(stage, Kind::Hookpost).await?;
    let accounts = 100 / fan_out;
    system
        .add_webhooks("account", accounts, fan_out, "/hooks")
        .await?;
    let change = "select hookpost.update_webhook(id, $1) from hookpost.webhooks";
    system
        .client
        .execute(change, &[&json!({"filter": filter})])
        .await?;
    let producers = Producers {
        accounts,
        ..Producers::new(&system, 32)
    };
    let rate = commit_rate(&system, producers).await?;
    let any = "select exists (select from hookpost.deliveries)";
    let has_passed: bool = system.client.query_one(any, &[]).await?.get(0);
    ensure!(has_passed, "no event passed the filter {filter}");
    Ok(rate)
}
