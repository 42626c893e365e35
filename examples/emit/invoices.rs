use serde_json::json;
use tokio_postgres::{Client, Error};

/// Needs tokio-postgres' feature `with-serde_json-1`.
pub async fn mark_paid(client: &mut Client, account: &str, id: i32) -> Result<(), Error> {
    let transaction = client.transaction().await?;
    transaction
        .execute("update invoices set paid = true where id = $1", &[&id])
        .await?;
    transaction
        .execute(
            "select hookpost.emit($1, 'invoice.paid', $2, event_id => $3)",
            &[&account, &json!({"id": id}), &format!("invoice-{id}-paid")],
        )
        .await?;
    transaction.commit().await
}
