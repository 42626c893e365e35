//! Answers that moto never gives, from a listener that is told what to say.

use serde_json::{Value, json};

use super::steps::{SECRET, any_key};
use crate::support::{Answer, App, Endpoint, Request, assert_contains};

/// SQS and EventBridge are called at the root.
fn service(app: &App) -> (Endpoint, String) {
    let endpoint = app.receiver.endpoint_at("/", 500);
    let queue = format!("{}123456789012/orders", endpoint.url);
    (endpoint, queue)
}

fn json_answer(status: u16, body: Value) -> Answer {
    Answer::status(status).body(body.to_string())
}

fn entries(request: &Request) -> Vec<Value> {
    request.json()["Entries"].as_array().unwrap().clone()
}

fn all_taken(request: &Request) -> Answer {
    let results = entries(request)
        .into_iter()
        .map(|entry| json!({"Id": entry["Id"], "MessageId": "m"}));
    json_answer(200, json!({"Successful": Vec::from_iter(results)}))
}

#[tokio::test]
async fn each_message_in_a_200_has_its_own_result_and_only_the_failed_ones_go_again() {
    let app = App::start().await;
    let (endpoint, queue) = service(&app);
    app.aws_webhook(&queue, &any_key("sqs"), "batch_size => 10")
        .await;
    endpoint.answer_with(|request| {
        let ids = Vec::from_iter(entries(request).iter().map(|entry| entry["Id"].clone()));
        let failed = |nth: usize, code| json!({"Id": ids[nth], "Code": code, "Message": format!("No, {SECRET}")});
        let failed = [failed(3, "InvalidMessageContents"), failed(1, "InternalError"), failed(0, "RequestThrottled")];
        json_answer(200, json!({"Failed": failed, "Successful": [{"Id": ids[2], "MessageId": "m"}]}))
    });

    let deliveries = app.emit_together(&[("a", "1"); 5]).await;

    app.assert_arrives_at_once(deliveries[2]).await;
    app.assert_refused(deliveries[3], "SQS: the body is refused for what it holds")
        .await;
    for (nth, error) in [
        (
            0,
            "SQS: too many requests, so this one was throttled (RequestThrottled)",
        ),
        (1, "SQS: it did not take this entry"),
        (4, "SQS: the answer does not say that it took this entry"),
    ] {
        let (delivery, attempt) = app.first_attempt(deliveries[nth]).await;
        assert_eq!(delivery.state(), ("pending", 1));
        attempt.assert_failed_with(error);
        assert_contains(&attempt.response.unwrap(), "No, [hidden]");
    }
    endpoint.answer_with(all_taken);
    app.pass_time("10 minutes").await;
    app.drain().await;
    let again = endpoint.requests()[1..]
        .iter()
        .flat_map(entries)
        .map(|entry| entry["Id"].clone())
        .collect::<Vec<_>>();
    assert_eq!(again, [0, 1, 4].map(|nth| deliveries[nth].to_string()));
}

#[tokio::test]
async fn each_event_in_a_200_has_the_result_at_its_place_among_those_that_were_sent() {
    let app = App::start().await;
    let (endpoint, _) = service(&app);
    app.aws_webhook(&endpoint.url, &any_key("eventbridge"), "batch_size => 10")
        .await;
    let results = json!([{"ErrorCode": "ThrottlingException", "ErrorMessage": "Rate exceeded."}, {"EventId": "e", "ErrorCode": null}]);
    endpoint.answer(json_answer(
        200,
        json!({"FailedEntryCount": 1, "Entries": results}),
    ));

    let deliveries = app
        .emit_together(&[("a", "1e30"), ("a", "1"), ("a", "2")])
        .await;

    app.assert_refused(deliveries[0], "64 bits").await;
    let (throttled, attempt) = app.first_attempt(deliveries[1]).await;
    assert_eq!(throttled.state(), ("pending", 1));
    attempt.assert_failed_with(
        "EventBridge: too many requests, so this one was throttled (Throttling)",
    );
    assert_contains(&attempt.response.unwrap(), "Rate exceeded.");
    app.assert_arrives_at_once(deliveries[2]).await;
}

#[tokio::test]
async fn a_test_finds_a_missing_bus_whose_events_would_be_accepted() {
    let app = App::start().await;
    let (endpoint, _) = service(&app);
    let (webhook, _) = app
        .aws_webhook(&endpoint.url, &any_key("eventbridge"), "")
        .await;
    endpoint.answer_with(|request| match request.header("x-amz-target") {
        "AWSEvents.PutEvents" => json_answer(
            200,
            json!({"FailedEntryCount": 0, "Entries": [{"EventId": "e"}]}),
        ),
        _ => json_answer(400, json!({"__type": "ResourceNotFoundException"})),
    });

    let tested = app.test_of(webhook).await;

    assert_eq!(tested.status, Some(400));
    assert_eq!(
        tested.error.unwrap(),
        "EventBridge: the event bus does not exist (ResourceNotFound)"
    );
}

#[tokio::test]
async fn a_200_that_is_unreadable_or_incomplete_is_no_success() {
    let app = App::start().await;
    let (endpoint, queue) = service(&app);
    let too_long = format!(
        r#"{{"Entries":[{{"EventId":"e"}}],"a":"{}"}}"#,
        "a".repeat(100_000)
    );

    for (service, name, body) in [
        ("sqs", "SQS", "<html>Welcome</html>"),
        ("sqs", "SQS", ""),
        (
            "sqs",
            "SQS",
            r#"{"Successful":[{"Id":"other","MessageId":"m"}]}"#,
        ),
        (
            "eventbridge",
            "EventBridge",
            r#"{"FailedEntryCount":0,"Entries":[{}]}"#,
        ),
        (
            "eventbridge",
            "EventBridge",
            r#"{"Entries":[{"EventId":"e"},{"EventId":"f"}]}"#,
        ),
        (
            "eventbridge",
            "EventBridge",
            r#"{"Entries":[{"EventId":"e"}"#,
        ),
        ("eventbridge", "EventBridge", &too_long),
    ] {
        endpoint.answer(Answer::status(200).body(body.to_owned()));
        let url = if service == "sqs" {
            &queue
        } else {
            &endpoint.url
        };
        let (webhook, _) = app.aws_webhook(url, &any_key(service), "").await;

        let error = format!("{name}: the answer does not say that it took this entry");
        let attempt = app.assert_fails(webhook, None, &error).await;

        assert_eq!(attempt.response.unwrap(), body[..body.len().min(1024)]);
    }
}

#[tokio::test]
async fn a_throttled_request_is_named_and_custom_headers_are_signed() {
    let app = App::start().await;
    let (endpoint, queue) = service(&app);
    let (webhook, _) = app
        .aws_webhook(&queue, &any_key("sqs"), r#"headers => '{"X-Team": "red"}'"#)
        .await;
    endpoint.answer(json_answer(
        400,
        json!({"__type": "com.amazonaws.sqs#RequestThrottled"}),
    ));

    app.assert_fails(
        webhook,
        Some(400),
        "SQS: too many requests, so this one was throttled (RequestThrottled)",
    )
    .await;

    let request = endpoint.first_request().await;
    assert_eq!(request.header("x-team"), "red");
    assert_eq!(
        request.header("content-length"),
        request.body.len().to_string()
    );
    assert_contains(
        request.header("authorization"),
        "SignedHeaders=content-type;host;x-amz-date;x-amz-target;x-team,",
    );
    assert_eq!(request.json()["QueueUrl"], queue);
}

#[tokio::test]
async fn an_object_has_arrived_only_with_an_etag_and_keeps_its_name_on_a_later_day() {
    let app = App::without_worker().await;
    app.aws_webhook(
        &format!("https://{}/bucket", app.receiver.address),
        &any_key("s3"),
        "",
    )
    .await;
    let delivery = app.emit_one().await;
    app.pass_time("2 days").await;
    let path = format!("/bucket/{}/{delivery}.json", app.day_of(delivery).await);
    app.receiver.endpoint_at(&path, 500).answer_in_turn([
        Answer::status(503).body("<Error><Code>SlowDown</Code></Error>"),
        Answer::status(200),
        Answer::status(200).header("ETag", "\"1\""),
    ]);
    app.set("retry_schedule = '{1 second, 1 second}'").await;

    let _worker = app.start_worker(&[]).await;

    assert_eq!(app.wait_for_end(delivery).await.state(), ("succeeded", 3));
    let attempts = app.attempts(delivery).await;
    assert_eq!(attempts[0].status_code, Some(503));
    assert_eq!(
        attempts[0].error.as_ref().unwrap(),
        "S3: too many requests, so this one was throttled (SlowDown)"
    );
    attempts[1].assert_failed_with("S3: the answer 200 has no ETag");
}

/// Quotes double when they are escaped. It takes many accounts, and receivers that have answered
/// before, to fill all of a worker's room.
#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
#[ignore = "full: sends 300 megabytes"]
async fn a_backlog_of_large_messages_leaves_a_workers_memory_bounded() {
    let app = App::start().await;
    let (endpoint, queue) = service(&app);
    app.set("retry_schedule = '{}', pause_after = 1000").await;
    let create =
        "select hookpost.create_webhook(n::text, $1, aws => $2) from generate_series(1, 50) n";
    app.rows(create, &[&queue, &any_key("sqs")]).await;
    let emit = "select hookpost.emit((n % 50 + 1)::text, 'a', to_jsonb(repeat('\"', $1))) from generate_series(1, 50) n";
    app.rows(emit, &[&1]).await;
    app.drain().await;
    let gate = crate::support::Gate::default();
    endpoint.answer(Answer::status(500).after(&gate));

    app.rows(emit, &[&500_000]).await;
    let timed_out = "select exists (select from hookpost.attempts where error like 'timeout%')";
    app.wait_for(timed_out, &[]).await;

    let worker = app.worker.as_ref().unwrap().pid();
    let status = std::fs::read_to_string(format!("/proc/{worker}/status")).unwrap();
    let peak = status
        .split_once("VmHWM:")
        .unwrap()
        .1
        .split_whitespace()
        .next()
        .unwrap();
    let peak_mib = peak.parse::<u32>().unwrap() / 1024;
    println!("{peak_mib} MiB");
    assert!(peak_mib < 100);
}
