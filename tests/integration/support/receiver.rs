//! A real HTTPS receiver that records what arrives and answers as it is told.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Instant;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{self, HeaderMap};
use bytes::Bytes;
use hookpost::devkit::receiver::{LocalCa, serve};
use openssl::ssl::SslAcceptor;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::{Scratch, eventually};

/// The authority that the tests' workers trust. `test_ca().localhost()` gives TLS for a
/// hand-written listener, and `issue` makes odd certificates.
pub fn test_ca() -> &'static LocalCa {
    static CA: LazyLock<(LocalCa, Scratch)> = LazyLock::new(|| {
        let directory = Scratch::default();
        (LocalCa::open(&directory).unwrap(), directory)
    });
    &CA.0
}

#[derive(Clone, Debug)]
pub struct Request {
    pub method: http::Method,
    /// The path and the query.
    pub target: String,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub arrived: Instant,
}

impl Request {
    /// A header that must be there.
    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        match self.headers.get(name) {
            Some(value) => value.to_str().unwrap(),
            None => panic!("no {name} in {:?}", self.headers),
        }
    }

    /// The headers whose names start so, as a JSON object.
    pub fn headers_as_json(&self, start: &str) -> String {
        let names = self.headers.keys().map(|name| name.as_str());
        let chosen = names.filter(|name| name.starts_with(start));
        serde_json::Value::from_iter(chosen.map(|name| (name, self.header(name)))).to_string()
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

/// Holds answers back until it is opened.
#[derive(Clone, Default)]
pub struct Gate(watch::Sender<bool>);

impl Gate {
    pub fn open(&self) {
        self.0.send_replace(true);
    }

    pub async fn opened(&self) {
        let mut state = self.0.subscribe();
        state.wait_for(|&is_open| is_open).await.unwrap();
    }
}

/// A response. A bare status converts into one.
#[derive(Clone)]
pub struct Answer {
    status: u16,
    headers: Vec<(String, String)>,
    body: Bytes,
    gate: Option<Gate>,
}

impl Answer {
    pub fn status(status: u16) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: Bytes::new(),
            gate: None,
        }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn body(mut self, body: impl Into<Bytes>) -> Self {
        self.body = body.into();
        self
    }

    /// Keeps the request open until the gate opens.
    pub fn after(mut self, gate: &Gate) -> Self {
        self.gate = Some(gate.clone());
        self
    }
}

impl From<u16> for Answer {
    fn from(status: u16) -> Self {
        Self::status(status)
    }
}

struct Record {
    script: Box<dyn FnMut(&Request) -> Answer + Send>,
    requests: Vec<Request>,
    open: usize,
    most_open: usize,
}

/// One path of a [`Receiver`].
#[derive(Clone)]
pub struct Endpoint {
    pub url: String,
    record: Arc<Mutex<Record>>,
}

impl Endpoint {
    /// Gives this answer from now on.
    pub fn answer(&self, answer: impl Into<Answer>) {
        let answer = answer.into();
        self.answer_with(move |_| answer.clone());
    }

    /// Gives these answers in turn, and then the last one for good.
    pub fn answer_in_turn(&self, answers: impl IntoIterator<Item = impl Into<Answer>>) {
        let mut answers: Vec<Answer> = answers.into_iter().map(Into::into).collect();
        self.answer_with(move |_| match answers.len() {
            1 => answers[0].clone(),
            _ => answers.remove(0),
        });
    }

    pub fn answer_with(&self, script: impl FnMut(&Request) -> Answer + Send + 'static) {
        self.record.lock().unwrap().script = Box::new(script);
    }

    /// What has arrived so far, in order.
    pub fn requests(&self) -> Vec<Request> {
        self.record.lock().unwrap().requests.clone()
    }

    pub fn request_count(&self) -> usize {
        self.record.lock().unwrap().requests.len()
    }

    /// Waits until at least `count` requests have arrived, and returns all.
    pub async fn wait_for_requests(&self, count: usize) -> Vec<Request> {
        eventually(&format!("{count} requests to {}", self.url), async || {
            (self.request_count() >= count).then(|| self.requests())
        })
        .await
    }

    /// Waits for the first request.
    pub async fn first_request(&self) -> Request {
        self.wait_for_requests(1).await.swap_remove(0)
    }

    /// How many requests await their answer now.
    pub fn open(&self) -> usize {
        self.record.lock().unwrap().open
    }

    /// The most requests that awaited their answer at once.
    pub fn most_open(&self) -> usize {
        self.record.lock().unwrap().most_open
    }

    async fn respond(&self, request: Request) -> http::Response<Body> {
        let answer = {
            let mut record = self.record.lock().unwrap();
            let answer = (record.script)(&request);
            record.requests.push(request);
            record.open += 1;
            record.most_open = record.most_open.max(record.open);
            answer
        };
        let _open = Open(self);
        if let Some(gate) = &answer.gate {
            gate.opened().await;
        }
        let mut response = http::Response::builder().status(answer.status);
        for (name, value) in answer.headers {
            response = response.header(name, value);
        }
        response.body(answer.body.into()).unwrap()
    }
}

/// Counts a request as open until it is answered, or its sender hangs up.
struct Open<'a>(&'a Endpoint);

impl Drop for Open<'_> {
    fn drop(&mut self) {
        self.0.record.lock().unwrap().open -= 1;
    }
}

type Endpoints = Arc<Mutex<HashMap<String, Endpoint>>>;

/// Runs on the test's runtime, so a test must not block while it expects requests.
pub struct Receiver {
    pub address: SocketAddr,
    endpoints: Endpoints,
    _server: AbortOnDropHandle<()>,
}

impl Receiver {
    /// On a free port of 127.0.0.1, with a certificate of [`test_ca`].
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        Self::on(listener, test_ca().localhost().unwrap())
    }

    pub fn on(listener: TcpListener, tls: SslAcceptor) -> Self {
        let endpoints = Endpoints::default();
        let routes = Router::new().fallback(route).with_state(endpoints.clone());
        Self {
            address: listener.local_addr().unwrap(),
            endpoints,
            _server: AbortOnDropHandle::new(tokio::spawn(serve(listener, tls, routes))),
        }
    }

    /// A new path that gives this answer. Any other path gives 404.
    pub fn endpoint(&self, answer: impl Into<Answer>) -> Endpoint {
        let count = self.endpoints.lock().unwrap().len();
        self.endpoint_at(&format!("/hooks/{count}"), answer)
    }

    pub fn endpoint_at(&self, path: &str, answer: impl Into<Answer>) -> Endpoint {
        let mut endpoints = self.endpoints.lock().unwrap();
        let answer = answer.into();
        let endpoint = Endpoint {
            url: format!("https://{}{path}", self.address),
            record: Arc::new(Mutex::new(Record {
                script: Box::new(move |_| answer.clone()),
                requests: Vec::new(),
                open: 0,
                most_open: 0,
            })),
        };
        endpoints.insert(path.to_owned(), endpoint.clone());
        endpoint
    }
}

async fn route(
    State(endpoints): State<Endpoints>,
    request: http::Request<Body>,
) -> http::Response<Body> {
    let (head, body) = request.into_parts();
    let endpoint = endpoints.lock().unwrap().get(head.uri.path()).cloned();
    let (Some(endpoint), Ok(body)) = (endpoint, axum::body::to_bytes(body, usize::MAX).await)
    else {
        return http::Response::builder()
            .status(404)
            .body(Body::empty())
            .unwrap();
    };
    let request = Request {
        method: head.method,
        target: head.uri.to_string(),
        headers: head.headers,
        // A copy, or each record would keep the connection's whole buffer alive.
        body: Bytes::copy_from_slice(&body),
        arrived: Instant::now(),
    };
    endpoint.respond(request).await
}
