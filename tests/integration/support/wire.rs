//! A listener that a test scripts byte by byte, for what no HTTP server would do.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

/// Plain TCP. Dropping it closes every connection.
pub struct Wire {
    pub address: SocketAddr,
    connections: Arc<AtomicUsize>,
    _server: AbortOnDropHandle<()>,
}

impl Wire {
    /// On a free port of 127.0.0.1.
    pub async fn start<F>(script: impl FnMut(Peer) -> F + Send + 'static) -> Self
    where
        F: Future<Output: Send> + Send + 'static,
    {
        Self::on(TcpListener::bind("127.0.0.1:0").await.unwrap(), script)
    }

    /// Runs `script` for each connection, which closes when the script ends.
    pub fn on<F>(listener: TcpListener, mut script: impl FnMut(Peer) -> F + Send + 'static) -> Self
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let connections = Arc::new(AtomicUsize::new(0));
        let count = connections.clone();
        Self {
            address: listener.local_addr().unwrap(),
            connections,
            _server: AbortOnDropHandle::new(tokio::spawn(async move {
                let mut scripts = JoinSet::new();
                loop {
                    let (socket, _) = listener.accept().await.unwrap();
                    let _ = socket.set_nodelay(true);
                    while scripts.try_join_next().is_some() {}
                    scripts.spawn(script(Peer {
                        number: count.fetch_add(1, Ordering::SeqCst) + 1,
                        stream: BufReader::new(socket),
                    }));
                }
            })),
        }
    }

    pub fn url(&self) -> String {
        format!("http://{}/hooks", self.address)
    }

    /// How many connections it has accepted.
    pub fn connections(&self) -> usize {
        self.connections.load(Ordering::SeqCst)
    }
}

/// One connection. Its calls give `None` once the other side has gone.
pub struct Peer {
    /// 1 for the listener's first connection.
    pub number: usize,
    pub stream: BufReader<TcpStream>,
}

impl Peer {
    pub const OK: &[u8] = b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
    pub const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n";

    /// The next request's head, as it was sent.
    pub async fn head(&mut self) -> Option<String> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if self.stream.read_line(&mut head).await.ok()? == 0 {
                return None;
            }
        }
        Some(head)
    }

    /// The next request's head and body, as they were sent.
    pub async fn request(&mut self) -> Option<(String, Vec<u8>)> {
        let head = self.head().await?;
        let length = head.split_once("Content-Length: ")?.1.split_once('\r')?.0;
        let mut body = vec![0; length.parse().ok()?];
        self.stream.read_exact(&mut body).await.ok()?;
        Some((head, body))
    }

    pub async fn send(&mut self, bytes: &[u8]) -> Option<()> {
        self.stream.write_all(bytes).await.ok()
    }

    /// Gives every request this response.
    pub async fn always(mut self, response: &[u8]) -> Option<()> {
        loop {
            self.request().await?;
            self.send(response).await?;
        }
    }
}
