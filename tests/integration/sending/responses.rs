//! Which responses succeed, and what is kept of them.

use std::time::Duration;

use tokio::time::sleep;

use crate::support::{ACCOUNT, Answer, App, Peer, Wire};

#[tokio::test]
async fn any_2xx_succeeds_and_every_other_status_is_retried() {
    let app = App::start().await;
    let statuses = [
        200, 201, 204, 299, 300, 304, 400, 401, 404, 429, 500, 503, 999,
    ];
    let mut webhooks = Vec::new();
    for status in statuses {
        webhooks.push((status, app.webhook_answering(status).await));
    }

    app.emit("a").await;

    for (status, webhook) in webhooks {
        let id = webhook.deliveries().await[0].id;
        let expected = if status < 300 { "succeeded" } else { "pending" };
        assert_eq!(app.wait_for_attempt(id, 1).await.state(), (expected, 1));
        assert_eq!(app.history(id).await, [format!("1: {status}")]);
    }
}

#[tokio::test]
async fn a_redirect_fails_and_is_not_followed() {
    let app = App::start().await;
    let target = Wire::start(|peer: Peer| peer.always(Peer::OK)).await;

    for status in [301, 302, 307, 308] {
        let endpoint = app
            .receiver
            .endpoint(Answer::status(status).header("location", &target.url()));
        assert_eq!(
            app.attempt_at(&endpoint.url).await.status_code,
            Some(status.into())
        );
    }

    assert_eq!(
        app.count("hookpost.deliveries where status = 'pending'")
            .await,
        4
    );
    assert_eq!(target.connections(), 0);
}

#[tokio::test]
async fn a_200_has_succeeded_whatever_follows_its_status() {
    let app = App::start().await;
    // Far longer than a test waits, so that waiting for a body would show.
    app.set("request_timeout = '10 minutes'").await;
    let endless = &[b'x'; 4096][..];

    for (start, repeated) in [
        (&b"HTTP/1.1 200 OK\r\n\r\n"[..], endless),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n", b""),
        (
            b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nno chunk\r\n",
            b"",
        ),
        (
            b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 2\r\n\r\nno",
            b"",
        ),
        (
            b"HTTP/1.0 200\r\nBad Name: 1\r\nno colon\r\nContent-Length: 0\r\n\r\n",
            b"",
        ),
        (
            b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n",
            b"",
        ),
    ] {
        let wire = Wire::start(move |mut peer: Peer| async move {
            peer.request().await;
            peer.send(start).await;
            while peer.send(repeated).await.is_some() {
                sleep(Duration::from_millis(10)).await;
            }
        })
        .await;

        let attempt = app.attempt_at(&wire.url()).await;

        assert_eq!((attempt.status_code, attempt.response), (Some(200), None));
    }
    assert_eq!(
        app.count("hookpost.deliveries where status <> 'succeeded'")
            .await,
        0
    );
}

#[tokio::test]
async fn a_head_that_trickles_in_times_out_after_ten_seconds() {
    let app = App::start().await;
    let wire = Wire::start(async |mut peer: Peer| {
        peer.request().await?;
        for byte in Peer::OK {
            peer.send(&[*byte]).await?;
            sleep(Duration::from_secs(1)).await;
        }
        Some(())
    })
    .await;

    let attempt = app.attempt_at(&wire.url()).await;

    attempt.assert_failed_with("timeout: no response within 10 s");
    assert!(attempt.duration_ms >= Some(10_000), "{attempt:?}");
}

#[tokio::test]
async fn what_is_not_http_fails_as_an_invalid_response() {
    let app = App::start().await;
    let wire = Wire::start(|peer: Peer| peer.always(b"SSH-2.0-\0\xff\r\n\r\n")).await;

    app.attempt_at(&wire.url())
        .await
        .assert_failed_with("invalid response");
}

#[tokio::test]
async fn a_kibibyte_of_any_bytes_is_kept_as_text_and_harms_no_other_delivery() {
    let app = App::start().await;
    let filler = "x".repeat(1020);
    let body = [b"\0\xff", filler.as_bytes(), "😀 and more".as_bytes()].concat();
    let odd = app.webhook_answering(Answer::status(500).body(body)).await;
    let sound = app.webhook_answering(200).await;

    app.emit_many(ACCOUNT, "a", 10).await;
    app.wait_for("select count(*) = 20 from hookpost.attempts", &[])
        .await;

    for delivery in odd.deliveries().await {
        assert!(delivery.next_attempt_at.is_some());
        let kept = app
            .attempts(delivery.id)
            .await
            .swap_remove(0)
            .response
            .unwrap();
        assert_eq!(kept, format!("\u{fffd}\u{fffd}{filler}\u{fffd}"));
    }
    assert!(
        sound
            .deliveries()
            .await
            .iter()
            .all(|d| d.state() == ("succeeded", 1))
    );
}
