//! A binary of its own, since it takes the whole process's files away.

use std::sync::Arc;

use hookpost_verifier::{Signer, Signing};
use hookpost_worker::request::{Destination, Request};
use hookpost_worker::send::{Excerpt, Network, Sender, Settings};
use hyper::header::HeaderValue;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::net::TcpListener;

#[tokio::test]
async fn having_no_socket_left_is_the_workers_own_fault_in_dialling_and_in_resolving() {
    let settings = Settings {
        brand: "Acme".into(),
        request_timeout_ms: 60_000,
        allowed_networks: "127.0.0.1/32".into(),
    };
    let network = Network::default();
    let sender = Sender::new(&network, "0.0.0.0/0 ::/0", settings).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();

    // From here on no socket can be opened, to a name server either.
    let (_, hard) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, 3, hard).unwrap();

    for host in ["127.0.0.1", "localhost", "hooks.invalid"] {
        let request = Request {
            delivery: uuid::Uuid::nil(),
            attempt: 1,
            event_type: HeaderValue::from_static("a"),
            traceparent: None,
            body: "{}".into(),
            destination: Ok(Arc::new(Destination {
                webhook_id: HeaderValue::from_static("1"),
                url: format!("https://{host}:{port}/").parse().unwrap(),
                headers: Default::default(),
                is_svix: false,
                oauth: None,
                own_authority: None,
                signer: Signer::new(Signing::Hmac, "1", &["secret"], &[]).unwrap(),
            })),
        };

        let failure = sender
            .send(&request, Excerpt::Always)
            .await
            .answer
            .unwrap_err();

        assert!(
            format!("{failure:?}").starts_with("Own("),
            "{host}: {failure:?}"
        );
    }
}
