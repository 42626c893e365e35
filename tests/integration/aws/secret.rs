//! The secret access key in the database.

use serde_json::json;

use super::moto::Moto;
use crate::support::{App, KEY, OTHER_KEY, assert_contains};

#[tokio::test]
async fn it_is_encrypted_moves_to_a_new_key_and_is_lost_with_that() {
    let (app, moto) = tokio::join!(App::without_worker(), Moto::shared());
    let (queue, user) = (moto.queue("").await, moto.user(&["sqs:SendMessage"]).await);
    let (webhook, _) = app.aws_webhook(&queue, &user.at("sqs"), "").await;
    assert_eq!(
        app.tables_holding(&user.secret).await,
        ["hookpost_private.webhooks"]
    );

    for keys in [&[KEY][..], &[OTHER_KEY, KEY]] {
        let worker = app.start_worker_with(keys).await;
        app.wait_until_encrypted_with(keys[0]).await;

        assert_eq!(app.tables_holding(&user.secret).await, [""; 0]);
        app.assert_arrives_at_once(app.emit_one().await).await;
        worker.stop().await;
    }

    assert_eq!(
        app.one::<i32>("select hookpost.forget_key($1)", &[&OTHER_KEY.id])
            .await,
        1
    );
    let _worker = app.start_worker_with(&[KEY]).await;
    app.row("select hookpost.rotate_secret($1)", &[&webhook])
        .await;
    let mut same_key = user.at("sqs");
    same_key
        .as_object_mut()
        .unwrap()
        .remove("secret_access_key");
    app.update_webhook(webhook, json!({"aws": same_key})).await;
    let resume = "select hookpost.resume_webhook($1)";
    assert_contains(&app.refused(resume, &[&webhook]).await, "secret_access_key");
    app.update_webhook(webhook, json!({"aws": user.at("sqs")}))
        .await;
    app.row(resume, &[&webhook]).await;
    app.assert_arrives_at_once(app.emit_one().await).await;
}
