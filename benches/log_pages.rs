//! Times the log's pages for a webhook with 10,000 deliveries and one with 1,000,000.
//! Each has a database of its own. Requests alternate, so that other load slows both alike.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use hookpost::database::{Target, pool};
use hookpost::devkit::local_postgres::LocalPostgres;
use hookpost::schema::Schema;
use jiff::Timestamp;
use tempfile::TempDir;
use tokio::net::TcpListener;
use uuid::Uuid;

#[derive(Parser)]
struct Args {
    /// Deliveries in the small log
    #[arg(long, default_value_t = 10_000)]
    small: u32,
    /// Deliveries in the large log
    #[arg(long, default_value_t = 1_000_000)]
    large: u32,
    /// Timed requests for each page and log
    #[arg(long, default_value_t = 31)]
    requests: usize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

const NO_MATCH: &str = "event=rare&status=pending";

/// Each page's name and query. `{…}` stands for a value from the middle of the log.
const PAGES: [(&str, &str); 11] = [
    ("newest", ""),
    ("from the middle on", "cursor={cursor}"),
    ("succeeded", "status=succeeded"),
    ("failed (5%)", "status=failed"),
    ("pending (1%)", "status=pending"),
    ("one type", "event=type.3"),
    ("a type with only the 60 oldest", "event=rare"),
    ("no match", NO_MATCH),
    ("a time range", "since=2001-01-01T00:00:00Z&until={time}"),
    ("all filters", "status=succeeded&event=type.3&until={time}"),
    ("search by id", "search={id}"),
];

/// Further questions: the route and the page for each, with a text that a real answer has.
const ANSWERS: [(&str, [&str; 2], [&str; 2]); 3] = [
    (
        "what became of an event",
        ["outcomes?search=event-77", "succeeded"],
        ["search?search=event-77", "/deliveries/"],
    ),
    (
        "what was missed (6%)",
        ["webhooks/{webhook}/missed", "skipped"],
        ["webhooks/{webhook}/recover", "<form"],
    ),
    (
        "history",
        ["webhooks/{webhook}/changes", "created"],
        ["webhooks/{webhook}/history", "hooks.example.com"],
    ),
];

struct Log {
    origin: String,
    link: String,
    key: String,
    webhook: Uuid,
    middle: [(&'static str, String); 3],
    http: reqwest::Client,
}

impl Log {
    async fn create(postgres: &LocalPostgres, name: &str, deliveries: u32) -> Result<Self> {
        let admin = Target::exactly(&postgres.url("postgres", "postgres"))?;
        let create = format!("create database {name}");
        admin.client().await?.batch_execute(&create).await?;
        let target = Target::exactly(&postgres.url("postgres", name))?;
        let mut client = target.client().await?;
        let patience = Duration::from_secs(60);
        Schema::embedded().install(&mut client, patience).await?;

        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let origin = format!("http://{}", listener.local_addr()?);
        let fill = include_str!("log_pages.sql");
        client
            .batch_execute(&format!(
                "update hookpost.settings set portal_url = '{origin}';
                 set bench.count = {deliveries};
                 {fill}"
            ))
            .await?;
        client.batch_execute("vacuum analyze").await?;
        let sql = "select hookpost.portal_link('acme'), hookpost.create_api_key('acme'), w.id,
                     hookpost_private.log_cursor((d.created_at, d.event, d.webhook, d.id)), d.created_at, d.id
                   from hookpost_private.webhooks w join hookpost_private.deliveries d on d.webhook = w.key
                   where d.event = current_setting('bench.count')::bigint / 2";
        let row = client.query_one(sql, &[]).await?;

        let router = hookpost_portal::router(pool(&target, 10)?, Default::default());
        tokio::spawn(axum::serve(listener, router).into_future());
        Ok(Self {
            origin,
            link: row.get(0),
            key: row.get(1),
            webhook: row.get(2),
            middle: [
                ("{cursor}", row.get(3)),
                ("{time}", row.get::<_, Timestamp>(4).to_string()),
                ("{id}", row.get::<_, Uuid>(5).to_string()),
            ],
            http: reqwest::Client::builder().no_proxy().build()?,
        })
    }

    /// The milliseconds that a request takes, and the rows in its answer.
    async fn time(&self, template: &str, row_mark: &str) -> Result<(f64, usize)> {
        let mut url = template
            .replace("{origin}", &self.origin)
            .replace("{link}", &self.link)
            .replace("{webhook}", &self.webhook.to_string());
        for (name, value) in &self.middle {
            url = url.replace(name, value);
        }
        let start = Instant::now();
        let response = self.http.get(url).bearer_auth(&self.key).send().await?;
        let text = response.error_for_status()?.text().await?;
        let time = start.elapsed().as_secs_f64() * 1000.0;
        Ok((time, text.matches(row_mark).count()))
    }
}

/// Table cells with each log's median and their ratio.
async fn compare(logs: &[Log; 2], url: &str, row_mark: &str, requests: usize) -> Result<String> {
    const WARM_UP: usize = 6;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..WARM_UP + requests {
        let (small, small_rows) = logs[0].time(url, row_mark).await?;
        let (large, large_rows) = logs[1].time(url, row_mark).await?;
        ensure!(
            small_rows == large_rows,
            "{url}: the pages differ in length"
        );
        ensure!(
            (small_rows == 0) == url.ends_with(NO_MATCH),
            "{url}: {small_rows} rows"
        );
        times[0].push(small);
        times[1].push(large);
    }
    let [small, large] = times.map(|mut times| {
        let timed = &mut times[WARM_UP..];
        timed.sort_by(f64::total_cmp);
        timed[timed.len() / 2]
    });
    Ok(format!("{small:.1} | {large:.1} | {:.2}", large / small))
}

#[tokio::main]
async fn main() -> Result<()> {
    let args = Args::parse();
    let directory = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
    let mut postgres = LocalPostgres::open(&directory.path().join("postgres"))?;
    // These only make filling quicker.
    postgres.start(&["fsync=off", "max_wal_size=4GB"])?;
    let logs = [
        Log::create(&postgres, "small", args.small).await?,
        Log::create(&postgres, "large", args.large).await?,
    ];

    let (small, large, requests) = (args.small, args.large, args.requests);
    println!("Median milliseconds of {requests} requests.\n");
    println!("| page | API, {small} | {large} | ratio | HTML, {small} | {large} | ratio |");
    println!("| --- |{}", " ---: |".repeat(6));
    let of_webhook = PAGES.map(|(name, query)| {
        let api = format!("webhookId={{webhook}}&{query}");
        (name, api, format!("webhooks/{{webhook}}?{query}"))
    });
    let of_account = (
        "the account's failures",
        "status=failed".into(),
        "failed".into(),
    );
    for (name, api, page) in of_webhook.into_iter().chain([of_account]) {
        let api = format!("{{origin}}/v1/deliveries?limit=50&{api}");
        let api = compare(&logs, &api, "eventId", requests).await?;
        let page = compare(&logs, &format!("{{link}}/{page}"), "/deliveries/", requests).await?;
        println!("| {name} | {api} | {page} |");
    }
    for (name, [api, api_mark], [page, page_mark]) in ANSWERS {
        let api = compare(&logs, &format!("{{origin}}/v1/{api}"), api_mark, requests).await?;
        let page = compare(&logs, &format!("{{link}}/{page}"), page_mark, requests).await?;
        println!("| {name} | {api} | {page} |");
    }
    Ok(())
}
