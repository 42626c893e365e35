from psycopg import Connection
from psycopg.types.json import Jsonb


def mark_paid(connection: Connection, account: str, invoice: int) -> None:
    with connection.transaction():
        connection.execute("update invoices set paid = true where id = %s", [invoice])
        connection.execute(
            "select hookpost.emit(%s, 'invoice.paid', %s, event_id => %s)",
            [account, Jsonb({"id": invoice}), f"invoice-{invoice}-paid"],
        )
