//! Host names, and the guard on the addresses that get dialled. A stand-in resolves the names, and
//! every address that it gives is a port of this machine that the test holds.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{io, thread};

use hookpost::database::{Target, pool};
use hookpost::devkit::receiver::{acceptor, server_params};
use hookpost_worker::send::Network;
use hookpost_worker::{Options, Proxy, Resolver};
use tokio::net::{TcpListener, TcpSocket};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::support::{App, Endpoint, PATIENCE, Peer, Receiver, Role, Wire, free_port, test_ca};

const ALLOWED: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
const REFUSED: IpAddr = IpAddr::V4(Ipv4Addr::new(127, 0, 0, 2));
const NAME: &str = "hooks.example.com";
const PUNYCODE: &str = "xn--bcher-kva.example";
const UNANSWERED: &str = "unanswered.example.com";

/// It never answers for a name that starts with [`UNANSWERED`], but counts the questions.
#[derive(Default)]
struct Names {
    known: Mutex<HashMap<String, Vec<IpAddr>>>,
    unanswered: AtomicUsize,
}

impl Names {
    fn look_up(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        if host.starts_with(UNANSWERED) {
            self.unanswered.fetch_add(1, Ordering::SeqCst);
            thread::sleep(PATIENCE);
        }
        let known = self.known.lock().unwrap();
        let found = known.get(host.trim_end_matches('.')).cloned();
        found.ok_or(io::Error::other("no such name"))
    }
}

/// A worker in this process, and a receiver at [`ALLOWED`] with a certificate for the names.
struct Scene {
    app: App,
    names: Arc<Names>,
    endpoint: Endpoint,
    port: u16,
    _receiver: Receiver,
    _worker: AbortOnDropHandle<anyhow::Result<()>>,
}

impl Scene {
    async fn start() -> Self {
        Self::behind(None).await
    }

    async fn behind(proxy: Option<Proxy>) -> Self {
        let app = App::without_worker().await;
        let params = server_params(&[NAME, PUNYCODE]).unwrap();
        let (certificate, key) = test_ca().issue(&params).unwrap();
        let port = free_port();
        let listener = TcpListener::bind((ALLOWED, port)).await.unwrap();
        let receiver = Receiver::on(listener, acceptor(&certificate, &key).unwrap());
        let names = Arc::new(Names::default());
        let asked = names.clone();
        let options = Options {
            network: Network {
                authorities: vec![test_ca().certificate().clone()],
                resolver: Resolver::standing_in(Arc::new(move |host| asked.look_up(host))),
                proxy: proxy.map(Arc::new),
                ..Network::default()
            },
            ..Options::default()
        };
        let pool = pool(&Target::exactly(&app.url(Role::Worker)).unwrap(), 4).unwrap();
        let worker = hookpost_worker::run(pool, Arc::default(), options, CancellationToken::new());
        Self {
            app,
            names,
            endpoint: receiver.endpoint(200),
            port,
            _receiver: receiver,
            _worker: AbortOnDropHandle::new(tokio::spawn(worker)),
        }
    }

    fn point(&self, name: &str, addresses: &[IpAddr]) {
        self.names
            .known
            .lock()
            .unwrap()
            .insert(name.into(), addresses.into());
    }

    fn url(&self, host: &str) -> String {
        self.endpoint.url.replace("127.0.0.1", host)
    }

    /// A listener at [`REFUSED`], on the receiver's port.
    async fn trap(&self) -> Wire {
        Wire::on(
            TcpListener::bind((REFUSED, self.port)).await.unwrap(),
            async |_| {},
        )
    }
}

#[tokio::test]
async fn a_punycode_host_a_trailing_dot_a_port_and_a_fragment_are_sent_correctly() {
    let scene = Scene::start().await;
    scene.point(NAME, &[ALLOWED]);
    scene.point(PUNYCODE, &[ALLOWED]);

    for host in [NAME, PUNYCODE, &format!("{NAME}.")] {
        let url = format!("{}?size=größe#part", scene.url(host));
        let attempt = scene.app.attempt_at(&url).await;

        assert_eq!(attempt.status_code, Some(200), "{attempt:?}");
        let request = scene.endpoint.requests().pop().unwrap();
        assert_eq!(request.header("host"), format!("{host}:{}", scene.port));
        assert_eq!(request.target, "/hooks/0?size=gr%C3%B6%C3%9Fe");
    }
}

/// SQL refuses this spelling, so the test writes it into the table.
#[tokio::test]
async fn an_address_with_two_final_dots_is_not_dialled() {
    let scene = Scene::start().await;
    let trap = scene.trap().await;
    scene.app.webhook_answering(200).await;
    let sql = "update hookpost_private.webhooks set url = $1";
    let url = scene.url(&format!("{REFUSED}.."));
    scene.app.execute(sql, &[&url]).await.unwrap();

    let delivery = scene.app.emit_one().await;
    scene.app.wait_for_attempt(delivery, 1).await;

    scene.app.attempts(delivery).await[0].assert_failed_with("DNS");
    assert_eq!(trap.connections(), 0);
}

#[tokio::test]
async fn a_name_that_now_leads_to_loopback_is_not_dialled() {
    let scene = Scene::start().await;
    let trap = scene.trap().await;

    for address in [
        REFUSED,
        format!("::ffff:{REFUSED}")
            .parse::<Ipv6Addr>()
            .unwrap()
            .into(),
    ] {
        scene.point(NAME, &[address]);
        scene
            .app
            .attempt_at(&scene.url(NAME))
            .await
            .assert_failed_with("address refused");
    }

    assert_eq!(trap.connections(), 0);
}

#[tokio::test]
async fn a_name_that_comes_to_lead_to_a_refused_address_is_no_longer_handed_to_the_proxy() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let record = asked.clone();
    let proxy = Wire::start(move |mut peer: Peer| {
        let record = record.clone();
        async move {
            let head = peer.head().await?;
            record.lock().unwrap().push(head);
            peer.send(b"HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n")
                .await
        }
    })
    .await;
    let scene = Scene::behind(Some(Proxy::new(&proxy.address.to_string()).unwrap())).await;
    let times_asked = || {
        asked
            .lock()
            .unwrap()
            .iter()
            .filter(|head| head.contains(NAME))
            .count()
    };

    for (addresses, error, times) in [
        (&[ALLOWED][..], "proxy does not allow", 1),
        (&[REFUSED], "address refused", 1),
        // The proxy might choose either.
        (&[ALLOWED, REFUSED], "address refused", 1),
    ] {
        scene.point(NAME, addresses);

        let attempt = scene.app.attempt_at(&scene.url(NAME)).await;

        attempt.assert_failed_with(error);
        assert_eq!(times_asked(), times);
    }
}

#[tokio::test]
async fn of_a_refused_and_an_allowed_address_only_the_allowed_is_dialled() {
    let scene = Scene::start().await;
    let trap = scene.trap().await;
    scene.point(NAME, &[REFUSED, ALLOWED]);

    let attempt = scene.app.attempt_at(&scene.url(NAME)).await;

    assert_eq!(attempt.status_code, Some(200));
    assert_eq!(trap.connections(), 0);
}

#[tokio::test]
async fn a_dead_first_address_does_not_cost_the_attempt() {
    let scene = Scene::start().await;
    let dead = IpAddr::from([127, 0, 0, 3]);
    scene
        .app
        .set("allowed_networks = '{127.0.0.1, 127.0.0.3}'")
        .await;
    // Bound and not listening, it refuses every connection.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(SocketAddr::new(dead, scene.port)).unwrap();
    scene.point(NAME, &[dead, ALLOWED]);

    let attempt = scene.app.attempt_at(&scene.url(NAME)).await;

    assert_eq!(attempt.status_code, Some(200));
}

#[tokio::test]
async fn a_name_that_resolves_only_later_fails_as_dns_and_then_succeeds() {
    let scene = Scene::start().await;
    let app = &scene.app;
    let id = app.emit_to(&scene.url(NAME)).await;
    app.wait_for_attempt(id, 1).await;

    scene.point(NAME, &[ALLOWED]);
    app.pass_time("2 minutes").await;

    app.wait_for_end(id).await;
    assert_eq!(app.history(id).await, ["1: DNS: no such name", "2: 200"]);
}

#[tokio::test]
async fn the_time_limit_covers_resolving() {
    let scene = Scene::start().await;
    scene.app.set("request_timeout = '200 ms'").await;

    let attempt = scene.app.attempt_at(&scene.url(UNANSWERED)).await;

    attempt.assert_failed_with("timeout");
}

/// Tokio has 512 threads for work that blocks.
#[tokio::test]
async fn a_name_is_resolved_while_600_others_hang_and_each_of_those_is_asked_for_once() {
    let scene = Scene::start().await;
    let app = &scene.app;
    app.set("request_timeout = '200 ms'").await;
    let sql = "select hookpost.create_webhook('dead' || n / 100, format('https://%s.n%s.example.com/', $1::text, n % 600))
               from generate_series(0, 1199) n";
    app.rows(sql, &[&UNANSWERED]).await;
    app.run("select hookpost.emit(id, 'a', '{}') from hookpost.accounts")
        .await;
    app.wait_for("select count(*) = 1200 from hookpost.attempts", &[])
        .await;
    app.set("request_timeout = null").await;
    scene.point(NAME, &[ALLOWED]);

    let attempt = app.attempt_at(&scene.url(NAME)).await;

    assert_eq!(attempt.status_code, Some(200));
    assert_eq!(scene.names.unanswered.load(Ordering::SeqCst), 600);
}

#[tokio::test]
async fn a_host_that_is_no_valid_punycode_fails_its_own_attempt_alone() {
    let scene = Scene::start().await;
    scene.point(NAME, &[ALLOWED]);
    let url = scene.url(NAME);
    let (old, _) = scene.app.create_webhook("acme", &url, "").await;
    // Saving refuses this now, but earlier releases stored it.
    let invalid = scene.url("xn--a.example");
    scene.app.store_url_unchecked(old, &invalid).await;
    scene.app.create_webhook("acme", &url, "").await;

    scene.app.emit("a").await;

    scene
        .app
        .wait_for("select count(*) = 2 from hookpost.attempts", &[])
        .await;
    assert_eq!(
        scene
            .app
            .count("hookpost.attempts where status_code = 200")
            .await,
        1
    );
    assert_eq!(
        scene
            .app
            .count("hookpost.attempts where error like 'invalid webhook: the URL%'")
            .await,
        1
    );
}

#[tokio::test]
async fn withdrawing_an_allowance_also_ends_the_use_of_its_open_connections() {
    let app = App::start().await;
    let wire = Wire::start(|peer: Peer| peer.always(Peer::OK)).await;
    let (webhook, _) = app.create_webhook("acme", &wire.url(), "").await;
    app.create_webhook("acme", &wire.url().replace("127.0.0.1", "localhost"), "")
        .await;
    app.emit("a").await;
    app.drain().await;

    app.set("allowed_networks = null").await;
    app.emit("a").await;

    app.wait_for("select count(*) = 4 from hookpost.attempts", &[])
        .await;
    assert_eq!(
        app.count("hookpost.attempts where error like 'address refused%'")
            .await,
        2
    );
    let test = super::test_events::run_test(&app, webhook).await;
    crate::support::assert_contains(test.get("error"), "address refused");
    assert_eq!(wire.connections(), 2);
}
