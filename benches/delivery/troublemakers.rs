//! The longest that other accounts wait while one does its worst.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use crate::figures::{Runs, quantile};
use crate::load::{self, Producers};
use crate::stage::Stage;
use crate::system::{Kind, System};

/// Longer than the request timeout, so that a wave of timeouts falls within it.
const SECONDS: f64 = 12.0;

/// `setup` runs first, and all that it emits is sent. `trouble` runs while the others emit. In both,
/// `:ok` and `:hang` are URLs, and `:many` is 5,000.
struct Case {
    name: &'static str,
    setup: &'static str,
    trouble: &'static str,
}

const CASES: [Case; 10] = [
    Case {
        name: "100 templates of {{data}}, 20,000 line items",
        setup: r#"select hookpost.create_webhook('x', :ok, template => '"{{data}}"') from generate_series(1, 100)"#,
        trouble: "select hookpost.emit('x', 'a', jsonb_agg(jsonb_build_object('sku', 'A-' || n, 'quantity', n)))
                  from generate_series(1, 20000) n",
    },
    Case {
        name: "one such template, 12 times 500,000 numbers",
        setup: r#"select hookpost.create_webhook('x', :ok, template => '"{{data}}"')"#,
        trouble: "select hookpost.emit('x', 'a', to_jsonb(array_fill(1, '{500000}'))) from generate_series(1, 12)",
    },
    Case {
        name: "100 templates with a path into 500,000 numbers",
        setup: r#"select hookpost.create_webhook('x', :ok, template => '"{{data.n}}"') from generate_series(1, 100)"#,
        trouble: "select hookpost.emit('x', 'a', jsonb_build_object('n', array_fill(1, '{500000}')))",
    },
    Case {
        name: "100 new webhooks hang, payloads of 1 MB",
        setup: "select hookpost.create_webhook('x', :hang) from generate_series(1, 100)",
        trouble: "select hookpost.emit('x', 'a', to_jsonb(repeat('x', 1000000))) from generate_series(1, 5)",
    },
    Case {
        name: "100 webhooks begin to hang, payloads of 1 MB",
        setup: "select hookpost.create_webhook('x', :ok) from generate_series(1, 100); select hookpost.emit('x', 'a', '1')",
        trouble: "select hookpost.update_webhook(id, jsonb_build_object('url', :hang)) from hookpost.webhooks where account = 'x';
                  select hookpost.emit('x', 'a', to_jsonb(repeat('x', 1000000))) from generate_series(1, 2)",
    },
    Case {
        name: "100 webhooks begin to hang, 100 small events",
        setup: "select hookpost.create_webhook('x', :ok) from generate_series(1, 100); select hookpost.emit('x', 'a', '1')",
        trouble: "select hookpost.update_webhook(id, jsonb_build_object('url', :hang)) from hookpost.webhooks where account = 'x';
                  select hookpost.emit('x', 'a', '1') from generate_series(1, 100)",
    },
    Case {
        name: "ordered bursts of 2,000 without a key",
        setup: "select hookpost.create_webhook('x', :ok, ordered => true)",
        trouble: "do $$ begin for burst in 1..5 loop
                    perform hookpost.emit('x', 'a', '1') from generate_series(1, 2000);
                    commit;
                    perform pg_sleep(1.5);
                  end loop; end $$",
    },
    Case {
        name: "100 webhooks with batches of 500 begin to hang",
        setup: "select hookpost.create_webhook('x', :ok, batch_size => 500, request_timeout => '3 s') from generate_series(1, 100);
                select hookpost.emit('x', 'a', '1')",
        trouble: "select hookpost.update_webhook(id, jsonb_build_object('url', :hang)) from hookpost.webhooks where account = 'x';
                  select hookpost.emit('x', 'a', '1') from generate_series(1, 1000)",
    },
    Case {
        name: "100 such webhooks in order, 100 keys",
        setup: "select hookpost.create_webhook('x', :ok, batch_size => 500, batch_wait => '2 s', ordered => true) from generate_series(1, 100)",
        trouble: "select hookpost.emit('x', 'a', '1', ordering_key => (n % 100)::text) from generate_series(1, 1000) n",
    },
    Case {
        name: "5,000 accounts that have timed out",
        setup: "select hookpost.create_webhook('x' || n, :hang) from generate_series(1, :many) n;
                insert into hookpost_private.health (webhook, generation, consecutive_failures, has_timed_out, failing_since)
                select key, 1, 0, true, now() from hookpost_private.webhooks where account like 'x%'",
        trouble: "select hookpost.emit('x' || n, 'a', '1') from generate_series(1, :many) n",
    },
];

pub async fn longest_waits(stage: &Stage) -> Result<()> {
    println!("the longest wait of other accounts, under an old snapshot, beside");
    for case in &CASES {
        let mut longest = Runs::default();
        for _ in 0..stage.args.runs {
            longest.push(quantile(&waits_ms(stage, case).await?, 1.0));
        }
        longest.print(&format!("  {}", case.name), "ms");
    }
    Ok(())
}

/// Of the other accounts, a third have answered at once, a third after two seconds, and a third are new.
async fn waits_ms(stage: &Stage, case: &Case) -> Result<Vec<f64>> {
    let system = System::install(stage, Kind::Hookpost).await?;
    let receiver = &stage.receiver;
    let filled = |sql: &str| {
        sql.replace(":ok", &format!("'{}/hooks'", receiver.other_origin))
            .replace(":hang", &format!("'{}/hang'", receiver.other_origin))
            .replace(":many", &stage.args.count(5000).to_string())
    };
    let others = format!(
        "select hookpost.create_webhook('account' || n, '{}/timed/' || case n % 3 when 1 then 2000 else 0 end)
         from generate_series(0, 99) n;
         select hookpost.emit('account' || n, 'a', $data${}$data$) from generate_series(0, 99) n where n % 3 < 2",
        receiver.origin,
        load::data()
    );
    system.client.batch_execute(&others).await?;
    system.client.batch_execute(&filled(case.setup)).await?;
    let _worker = system.start_worker().await?;
    let is_pending = "select exists (select from hookpost.deliveries where status = 'pending')";
    while system.client.query_one(is_pending, &[]).await?.get(0) {
        sleep(Duration::from_millis(100)).await;
    }
    stage.settle().await?;
    let snapshot = system.connect().await?;
    let hold = "begin isolation level repeatable read; select";
    snapshot.batch_execute(hold).await?;

    let producers = Producers {
        per_second: Some(8.0),
        ..Producers::new(&system, 1)
    };
    let trouble = async { Ok(system.client.batch_execute(&filled(case.trouble)).await?) };
    let seconds = stage.args.seconds(SECONDS);
    tokio::try_join!(trouble, producers.run(&system, seconds))?;
    receiver.latencies_ms(producers.committed.get()).await
}
