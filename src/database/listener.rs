//! The connection that hears of new work.

use std::convert::Infallible;
use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_postgres::AsyncMessage;

use super::Target;

pub const CHANNEL: &str = "hookpost";

/// How often the connection is tested, and how long it has to answer.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// Notifies `wake` for every notification, reconnecting for as long as the future is polled.
/// The worker polls as well, so a gap costs only latency.
pub async fn listen(target: Target, wake: Arc<Notify>) {
    let mut is_failing = false;
    loop {
        let Err(error) = session(&target, &wake, &mut is_failing).await;
        if !is_failing {
            tracing::warn!("not listening for notifications, only polling: {error:#}");
            is_failing = true;
        }
        sleep(Duration::from_secs(1)).await;
    }
}

async fn session(target: &Target, wake: &Notify, is_failing: &mut bool) -> Result<Infallible> {
    let (client, mut connection) = target.connect().await?;
    let receive = async {
        while let Some(message) = poll_fn(|cx| connection.poll_message(cx)).await {
            if let AsyncMessage::Notification(_) = message? {
                wake.notify_one();
            }
        }
        bail!("the server closed the connection")
    };
    // Repeating LISTEN changes nothing, and proves that the server is still there.
    let heartbeat = async {
        let statement = format!("listen {CHANNEL}");
        loop {
            timeout(HEARTBEAT, client.batch_execute(&statement))
                .await
                .context("the database does not answer")??;
            if std::mem::take(is_failing) {
                tracing::info!("listening for notifications again");
                wake.notify_one();
            }
            sleep(HEARTBEAT).await;
        }
    };
    tokio::select! {
        result = receive => result,
        result = heartbeat => result,
    }
}
