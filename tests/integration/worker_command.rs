//! `hookpost worker` as a process: its flags, its log, its start and its end.

use hookpost_verifier::Verifier;
use jiff::Timestamp;

use crate::support::App;

#[tokio::test]
async fn an_emitted_event_arrives_signed_over_tls() {
    let app = App::start().await;
    let webhook = app.webhook_answering(204).await;

    let delivery = app.emit_and_settle("timeEntry.created").await;

    assert_eq!(
        (delivery.status.as_str(), delivery.attempts),
        ("succeeded", 1)
    );
    let request = webhook.first_request().await;
    assert_eq!(request.text(), delivery.body);
    let now = Timestamp::now().as_second().cast_unsigned();
    let verifier = Verifier::new(&[&webhook.secret]).unwrap();
    verifier
        .verify(&request.body, &request.headers, now)
        .unwrap();
    app.worker.as_ref().unwrap().stop().await;
}
