//! A fast HTTPS receiver on a thread of its own. The path chooses what it does: `/hang` never
//! answers, `/slow` takes half a second, `/timed` notes the age of the body's `at`.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use http_body_util::{BodyExt, Empty};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpSocket;
use tokio::time::sleep;
use tokio_rustls::TlsAcceptor;
use uuid::Uuid;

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
    arrivals: Arc<Mutex<Arrivals>>,
}

pub fn now_in_microseconds() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_micros() as u64
}

impl Receiver {
    pub fn start(tls: TlsAcceptor) -> Result<Self> {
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
        let receiver = Self {
            origin: format!("https://{}", listener.local_addr()?),
            arrivals: Arc::default(),
        };
        let shared = receiver.arrivals.clone();
        let serve = async move {
            while let Ok((socket, _)) = listener.accept().await {
                let (tls, arrivals) = (tls.clone(), shared.clone());
                tokio::spawn(async move {
                    let stream = TokioIo::new(tls.accept(socket).await?);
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
        Ok(receiver)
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

    /// When the last of `total` deliveries arrived. Fails on a stall or a duplicate.
    pub async fn wait_for(&self, total: usize) -> Result<Instant> {
        let began = Instant::now();
        while self.count() < total {
            let last = lock(&self.arrivals)
                .last_at
                .map_or(began, |last| last.max(began));
            ensure!(
                last.elapsed().as_secs() < 120,
                "only {} of {total} arrived",
                self.count()
            );
            sleep(Duration::from_millis(20)).await;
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

fn lock(arrivals: &Mutex<Arrivals>) -> MutexGuard<'_, Arrivals> {
    arrivals.lock().expect("no holder panics")
}

async fn answer(
    request: Request<Incoming>,
    arrivals: &Mutex<Arrivals>,
) -> Result<Response<Empty<Bytes>>> {
    let (head, body) = request.into_parts();
    let body = body.collect().await?.to_bytes();
    let mut latency_ms = None;
    match head.uri.path() {
        "/hang" => std::future::pending().await,
        "/slow" => sleep(Duration::from_millis(500)).await,
        "/timed" => {
            let (_, rest) = str::from_utf8(&body)?
                .split_once("\"at\":")
                .context("no time")?;
            let sent_at: u64 = rest[..16].parse()?;
            latency_ms = Some(now_in_microseconds().saturating_sub(sent_at) as f64 / 1000.0);
        }
        _ => {}
    }
    let id = head
        .headers
        .get("x-beepclock-delivery")
        .context("no delivery id")?;
    let id = Uuid::try_parse_ascii(id.as_bytes())?;
    let mut arrivals = lock(arrivals);
    arrivals.duplicates += usize::from(!arrivals.ids.insert(id));
    arrivals.last_at = Some(Instant::now());
    arrivals.latencies_ms.extend(latency_ms);
    Ok(Response::default())
}
