//! A fast HTTPS receiver on a thread of its own. The path chooses what it does: `/hang` never
//! answers, `/timed` notes the age of the body's `at`, and `/token` gives an OAuth token. A last
//! segment that is a number, as in `/timed/100`, delays the answer by so many milliseconds.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use hookpost::devkit::receiver::accept;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Request, Response};
use hyper_util::rt::TokioIo;
use openssl::ssl::SslAcceptor;
use serde::Deserialize;
use tokio::net::TcpSocket;
use tokio::time::{sleep, timeout};
use uuid::Uuid;

const PATIENCE: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(20);

#[derive(Default)]
struct Arrivals {
    ids: HashSet<Uuid>,
    duplicates: usize,
    last_at: Option<Instant>,
    latencies_ms: Vec<f64>,
}

#[derive(Clone)]
pub struct Receiver {
    pub origin: String,
    /// For those that hang, so that they share no connection and no thread with the healthy ones.
    pub other_origin: String,
    /// The same receiver, where it demands a client certificate.
    pub mutual_origin: String,
    arrivals: Arc<Mutex<Arrivals>>,
}

pub fn now_in_microseconds() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_micros() as u64
}

impl Receiver {
    pub fn start(tls: SslAcceptor, mutual_tls: SslAcceptor) -> Result<Self> {
        let arrivals = Arc::default();
        Ok(Self {
            origin: listen(tls.clone(), Arc::clone(&arrivals))?,
            other_origin: listen(tls, Arc::clone(&arrivals))?,
            mutual_origin: listen(mutual_tls, Arc::clone(&arrivals))?,
            arrivals,
        })
    }

    pub fn reset(&self) {
        *lock(&self.arrivals) = Arrivals::default();
    }

    pub fn count(&self) -> usize {
        lock(&self.arrivals).ids.len()
    }

    pub fn take_latencies_ms(&self) -> Vec<f64> {
        std::mem::take(&mut lock(&self.arrivals).latencies_ms)
    }

    /// Waits for so many arrivals at `/timed`, whatever else arrives.
    pub async fn latencies_ms(&self, count: usize) -> Result<Vec<f64>> {
        let all = async {
            while lock(&self.arrivals).latencies_ms.len() < count {
                sleep(POLL).await;
            }
            self.take_latencies_ms()
        };
        timeout(PATIENCE, all).await.context("they did not arrive")
    }

    /// When the last of `total` deliveries arrived. Fails on a stall or a duplicate.
    pub async fn wait_for(&self, total: usize) -> Result<Instant> {
        let began = Instant::now();
        while self.count() < total {
            let last = lock(&self.arrivals)
                .last_at
                .map_or(began, |last| last.max(began));
            ensure!(
                last.elapsed() < PATIENCE,
                "only {} of {total} arrived",
                self.count()
            );
            sleep(POLL).await;
        }
        let arrivals = lock(&self.arrivals);
        ensure!(
            arrivals.duplicates == 0,
            "{} arrived twice",
            arrivals.duplicates
        );
        arrivals.last_at.context("nothing was sent")
    }
}

/// Returns its origin.
fn listen(tls: SslAcceptor, arrivals: Arc<Mutex<Arrivals>>) -> Result<String> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let socket = TcpSocket::new_v4()?;
    socket.bind("127.0.0.1:0".parse()?)?;
    socket.set_nodelay(true)?;
    let listener = {
        let _context = runtime.enter();
        socket.listen(4096)?
    };
    let origin = format!("https://{}", listener.local_addr()?);
    let serve = async move {
        while let Ok((socket, _)) = listener.accept().await {
            let (tls, arrivals) = (tls.clone(), arrivals.clone());
            tokio::spawn(async move {
                let stream = TokioIo::new(accept(&tls, socket).await?);
                let service = service_fn(|request| answer(request, &arrivals));
                anyhow::Ok(
                    http1::Builder::new()
                        .serve_connection(stream, service)
                        .await?,
                )
            });
        }
    };
    std::thread::Builder::new()
        .name("receiver".into())
        .spawn(move || runtime.block_on(serve))?;
    Ok(origin)
}

fn lock(arrivals: &Mutex<Arrivals>) -> MutexGuard<'_, Arrivals> {
    arrivals.lock().expect("no holder panics")
}

async fn answer(
    request: Request<Incoming>,
    arrivals: &Mutex<Arrivals>,
) -> Result<Response<Full<Bytes>>> {
    let (head, body) = request.into_parts();
    let body = body.collect().await?.to_bytes();
    let mut latency_ms = None;
    let path = head.uri.path();
    let (path, delay_ms) = match path[1..].split_once('/') {
        Some((first, delay_ms)) => (&path[..=first.len()], delay_ms.parse()?),
        None => (path, 0),
    };
    match path {
        "/hang" => std::future::pending().await,
        "/token" => {
            return Ok(Response::new(
                format!(r#"{{"access_token": "{:t<800}"}}"#, "").into(),
            ));
        }
        "/timed" => {
            let (_, rest) = str::from_utf8(&body)?
                .split_once("\"at\":")
                .context("no time")?;
            let sent_at: u64 = rest[..16].parse()?;
            latency_ms = Some(now_in_microseconds().saturating_sub(sent_at) as f64 / 1000.0);
        }
        _ => {}
    }
    if delay_ms > 0 {
        sleep(Duration::from_millis(delay_ms)).await;
    }
    let ids = delivery_ids(&head.headers, &body)?;
    let mut arrivals = lock(arrivals);
    for id in ids {
        arrivals.duplicates += usize::from(!arrivals.ids.insert(id));
    }
    arrivals.last_at = Some(Instant::now());
    arrivals.latencies_ms.extend(latency_ms);
    Ok(Response::default())
}

fn delivery_ids(headers: &HeaderMap, body: &[u8]) -> Result<Vec<Uuid>> {
    #[derive(Deserialize)]
    struct Batch {
        data: Vec<Item>,
    }
    #[derive(Deserialize)]
    struct Item {
        id: Uuid,
    }
    if headers
        .get("x-beepclock-event")
        .is_some_and(|event| event == "hookpost.batch")
    {
        let batch: Batch = serde_json::from_slice(body)?;
        return Ok(batch.data.iter().map(|item| item.id).collect());
    }
    let id = headers
        .get("x-beepclock-delivery")
        .context("no delivery id")?;
    Ok(vec![Uuid::try_parse_ascii(id.as_bytes())?])
}
