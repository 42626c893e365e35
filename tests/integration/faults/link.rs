//! The network between the workers and one database server.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use tokio::io::copy_bidirectional;
use tokio::net::TcpStream;
use tokio::sync::broadcast;

use crate::support::{Peer, Wire};

#[derive(Clone, Copy)]
pub enum Break {
    /// Both ends get a reset.
    Cut,
    /// Nothing passes any more, and neither end is ever told.
    Silence,
}

pub struct Link {
    wire: Wire,
    target: Arc<AtomicU16>,
    breaks: broadcast::Sender<Break>,
}

impl Link {
    /// It leads nowhere until [`Self::lead_to`].
    pub async fn start() -> Self {
        let target = Arc::new(AtomicU16::new(0));
        let (breaks, _) = broadcast::channel(64);
        let (port, news) = (target.clone(), breaks.clone());
        let wire = Wire::start(move |Peer { mut stream, .. }| {
            let (port, mut news) = (port.load(Ordering::SeqCst), news.subscribe());
            async move {
                (port != 0).then_some(())?;
                let mut server = TcpStream::connect(("127.0.0.1", port)).await.ok()?;
                server.set_nodelay(true).ok()?;
                let fate = tokio::select! {
                    _ = copy_bidirectional(&mut stream, &mut server) => return None,
                    fate = news.recv() => fate.ok()?,
                };
                match fate {
                    Break::Cut => server
                        .set_zero_linger()
                        .and(stream.get_ref().set_zero_linger())
                        .ok(),
                    Break::Silence => pending().await,
                }
            }
        });
        Self {
            wire: wire.await,
            target,
            breaks,
        }
    }

    pub fn port(&self) -> u16 {
        self.wire.address.port()
    }

    /// A port of 127.0.0.1, or none while the server is down and the port may be another's.
    pub fn lead_to(&self, port: Option<u16>) {
        self.target.store(port.unwrap_or(0), Ordering::SeqCst);
    }

    /// Breaks the connections that exist. New ones work.
    pub fn break_connections(&self, how: Break) {
        let _ = self.breaks.send(how);
    }
}
