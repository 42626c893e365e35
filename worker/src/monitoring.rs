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
use prometheus_client::metrics::gauge::Gauge;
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
        for (name, help, value) in figures {
            let gauge = Gauge::<f64, AtomicU64>::default();
            gauge.set(value);
            registry.register(name, help.trim_end_matches('.'), gauge);
        }
    }
    let mut body = String::new();
    text::encode(&mut body, &registry).expect("a String takes any text");
    ([(CONTENT_TYPE, OPEN_METRICS)], body).into_response()
}

/// The call goes on to its end if the scrape gives up, and later scrapes wait for it.
async fn figures(worker: Arc<Worker>) -> Result<Option<Vec<(String, String, f64)>>> {
    let alone = worker.scrape.clone().lock_owned().await;
    let call = tokio::spawn(async move {
        let _alone = alone;
        let sql = "select name, help, value from hookpost_private.health_figures() where value is not null";
        let read = |row: &Row| Ok((row.try_get(0)?, row.try_get(1)?, row.try_get(2)?));
        worker.database.rows(sql, &[], read).await
    });
    call.await?
}
