//! The routes for Prometheus, and those that say whether the worker lives and works.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use prometheus_client::encoding::text;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_postgres::Row;

use crate::worker::Worker;

/// A scrape must succeed without the database: that is when it is needed.
const FIGURES_TIMEOUT: Duration = Duration::from_secs(3);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub async fn serve(listener: TcpListener, worker: Arc<Worker>) {
    let routes = Router::new()
        .route("/metrics", get(metrics))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        .with_state(worker);
    if let Err(error) = axum::serve(listener, routes).await {
        tracing::error!("cannot serve metrics: {error}");
    }
}

async fn readiness(State(worker): State<Arc<Worker>>) -> (StatusCode, &'static str) {
    if worker.shutdown.is_cancelled() {
        (StatusCode::SERVICE_UNAVAILABLE, "stopping\n")
    } else if worker.metrics.had_recent_poll() {
        (StatusCode::OK, "ok\n")
    } else {
        (
            StatusCode::SERVICE_UNAVAILABLE,
            "no answer from the database\n",
        )
    }
}

async fn metrics(State(worker): State<Arc<Worker>>) -> Response {
    let mut registry = worker.metrics.registry();
    if let Ok(Ok(Some(figures))) = timeout(FIGURES_TIMEOUT, figures(worker)).await {
        for alike in figures.chunk_by(|a, b| a.name == b.name) {
            register(&mut registry, alike);
        }
    }
    let mut body = String::new();
    text::encode(&mut body, &registry).expect("a String takes any text");
    ([(CONTENT_TYPE, OPEN_METRICS)], body).into_response()
}

struct Figure {
    name: String,
    help: String,
    outbox: Option<String>,
    value: f64,
}

/// A figure of the whole database, or those of one name for each outbox.
fn register(registry: &mut Registry, alike: &[Figure]) {
    let Figure { name, help, .. } = &alike[0];
    let help = help.trim_end_matches('.');
    let family = Family::<[(&str, String); 1], Gauge<f64, AtomicU64>>::default();
    for figure in alike {
        let Some(outbox) = &figure.outbox else {
            return registry.register(name, help, ConstGauge::new(figure.value));
        };
        family
            .get_or_create(&[("outbox", outbox.clone())])
            .set(figure.value);
    }
    registry.register(name, help, family);
}

/// The call goes on to its end if the scrape gives up, and later scrapes wait for it.
async fn figures(worker: Arc<Worker>) -> Result<Option<Vec<Figure>>> {
    let alone = worker.scrape.clone().lock_owned().await;
    let call = tokio::spawn(async move {
        let _alone = alone;
        let sql = "select * from (
                     select name, help, null, value from hookpost_private.health_figures()
                     union all select * from hookpost_private.outbox_figures()
                   ) f (name, help, outbox, value) where value is not null order by name";
        let read = |row: &Row| {
            Ok(Figure {
                name: row.try_get("name")?,
                help: row.try_get("help")?,
                outbox: row.try_get("outbox")?,
                value: row.try_get("value")?,
            })
        };
        worker.database.rows(sql, &[], read).await
    });
    call.await?
}
