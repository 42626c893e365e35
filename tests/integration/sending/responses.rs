//! Which responses succeed, and what is kept of them.

use std::time::Duration;

use hookpost::devkit::receiver::accept;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpSocket;
use tokio::sync::mpsc;
use tokio::time::sleep;

use crate::support::{ACCOUNT, Answer, App, Attempt, Peer, Wire, test_ca};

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
    let filler = "x".repeat(1016);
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
        assert_eq!(kept, format!("\u{fffd}\u{fffd}{filler}"));
    }
    assert!(
        sound
            .deliveries()
            .await
            .iter()
            .all(|d| d.state() == ("succeeded", 1))
    );
}

#[tokio::test]
async fn a_200_may_have_a_thousand_headers_or_a_very_long_one() {
    let app = App::start().await;
    for (count, length) in [(110, 10), (1000, 10), (1, 200_000)] {
        let headers = format!("Set-Cookie: {}\r\n", "x".repeat(length)).repeat(count);
        let response = format!("HTTP/1.1 200 OK\r\n{headers}Content-Length: 0\r\n\r\n");
        let wire = Wire::start(move |peer: Peer| {
            let response = response.clone();
            async move { peer.always(response.as_bytes()).await }
        })
        .await;

        let attempt = app.attempt_at(&wire.url()).await;

        assert_eq!(attempt.status_code, Some(200), "{attempt:?}");
    }
}

/// A listener with so small a window that a large request is still being written when it answers.
async fn narrow_wire<F>(script: impl FnMut(Peer) -> F + Send + 'static) -> Wire
where
    F: Future<Output: Send> + Send + 'static,
{
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    Wire::on(socket.listen(64).unwrap(), script)
}

/// The first attempts of large events to one URL.
async fn large_attempts(app: &App, url: &str, count: usize) -> Vec<Attempt> {
    let account = uuid::Uuid::new_v4().to_string();
    app.create_webhook(&account, url, "").await;
    let mut attempts = Vec::new();
    for _ in 0..count {
        let data = json!("x".repeat(1_000_000));
        let event = app.emit_in(&account, "a", data).await;
        let delivery = app.delivery_of(&event).await.id;
        app.wait_for_attempt(delivery, 1).await;
        attempts.extend(app.attempts(delivery).await);
    }
    attempts
}

#[tokio::test]
async fn a_receiver_that_refuses_and_closes_without_reading_is_logged_as_refusing_or_as_a_reset() {
    const REFUSAL: &[u8] = b"HTTP/1.1 413 Too Large\r\nContent-Length: 7\r\n\r\ntoo big";
    let app = App::start().await;
    let plain = narrow_wire(async |mut peer: Peer| {
        peer.stream.read_u8().await.ok()?;
        peer.send(REFUSAL).await
    })
    .await;
    let secure = narrow_wire(async |peer: Peer| {
        let mut stream = accept(&test_ca().localhost()?, peer.stream).await?;
        stream.read_u8().await?;
        stream.write_all(REFUSAL).await?;
        anyhow::Ok(stream.flush().await?)
    })
    .await;

    for url in [plain.url(), format!("https://{}/", secure.address)] {
        for attempt in large_attempts(&app, &url, 5).await {
            match attempt.status_code {
                Some(status) => assert_eq!(
                    (status, attempt.response.unwrap().as_str()),
                    (413, "too big")
                ),
                None => attempt.assert_failed_with("closed or reset before a response"),
            }
        }
    }
}

#[tokio::test]
async fn a_receiver_that_refuses_without_reading_and_stays_is_logged_as_refusing_and_asked_once() {
    let app = App::start().await;
    let wire = narrow_wire(async |mut peer: Peer| {
        peer.stream.read_u8().await.unwrap();
        peer.send(b"HTTP/1.1 413 Too Large\r\nContent-Length: 7\r\n\r\ntoo big")
            .await;
        std::future::pending::<()>().await;
    })
    .await;

    for attempt in large_attempts(&app, &wire.url(), 3).await {
        let answer = (attempt.status_code, attempt.response.as_deref());
        assert_eq!(answer, (Some(413), Some("too big")));
    }
    assert_eq!(wire.connections(), 3);
}

#[tokio::test]
async fn a_receiver_that_accepts_before_it_reads_gets_the_whole_request() {
    let app = App::start().await;
    for response in [
        Peer::OK,
        b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 0\r\n\r\n",
    ] {
        let (report, mut reports) = mpsc::unbounded_channel();
        let wire = narrow_wire(move |mut peer: Peer| {
            let report = report.clone();
            async move {
                peer.stream.read_u8().await.unwrap();
                peer.send(response).await;
                sleep(Duration::from_millis(300)).await;
                report.send(peer.request().await.is_some())
            }
        })
        .await;

        let attempts = large_attempts(&app, &wire.url(), 1).await;

        assert_eq!(attempts[0].status_code, Some(200));
        assert_eq!(reports.recv().await, Some(true));
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_receiver_that_accepts_and_never_reads_does_not_keep_the_workers_socket() {
    let app = App::start().await;
    app.set("request_timeout = '3 seconds'").await;
    let (report, mut reports) = mpsc::unbounded_channel();
    let wire = narrow_wire(move |mut peer: Peer| {
        let report = report.clone();
        async move {
            peer.stream.read_u8().await.unwrap();
            peer.send(Peer::OK).await;
            let socket = peer.stream.get_ref();
            let ends = [socket.peer_addr(), socket.local_addr()];
            let _ = report.send(ends.map(|end| format!("0100007F:{:04X}", end.unwrap().port())));
            std::future::pending::<()>().await;
        }
    })
    .await;

    let attempts = large_attempts(&app, &wire.url(), 1).await;

    assert_eq!(attempts[0].status_code, Some(200));
    let [worker, receiver] = reports.recv().await.unwrap();
    let is_listed = |ends: String| {
        std::fs::read_to_string("/proc/net/tcp")
            .unwrap()
            .contains(&ends)
    };
    assert!(is_listed(format!("{receiver} {worker}")));
    crate::support::until("the worker's end to close", async || {
        !is_listed(format!("{worker} {receiver}"))
    })
    .await;
}

#[tokio::test]
async fn an_error_page_is_kept_as_the_text_that_it_declares_itself_to_be() {
    let app = App::start().await;
    let long = [&b"x"[..], &b"\x93\xfa".repeat(600)].concat();
    let cut = format!("x{}", "日".repeat(341));
    let (kind, coding) = ("content-type", "content-encoding");

    for (name, value, body, text) in [
        (
            kind,
            "text/html; charset=ISO-8859-1",
            &b"Gr\xf6\xdfe"[..],
            "Größe",
        ),
        (
            kind,
            "Text/Plain;Charset=\"windows-1251\"",
            b"\xcd\xe5\xf2",
            "Нет",
        ),
        (kind, "text/html; charset=latin1", b"n\xf6", "nö"),
        (kind, "text/plain; charset=Shift_JIS", &long, &cut),
        (kind, "text/plain; charset=utf-16", b"\xfe\xff\0n\0o", "no"),
        (kind, "text/plain", b"\xef\xbb\xbfno", "no"),
        (
            kind,
            "text/plain; charset=unheard-of",
            "nö".as_bytes(),
            "nö",
        ),
        (kind, "text/plain", b"no\xc3", "no\u{fffd}"),
        (
            coding,
            "GZIP",
            b"\x1f\x8b\x08",
            "(not text: compressed with gzip)",
        ),
        (coding, "br", b"\x0b\x00", "(not text: compressed with br)"),
        (coding, "UTF-8", b"no", "no"),
    ] {
        let answer = Answer::status(500).header(name, value).body(body.to_vec());

        let attempt = app.attempt_at(&app.receiver.endpoint(answer).url).await;

        assert_eq!(attempt.response.unwrap(), text, "{value}");
    }
}
