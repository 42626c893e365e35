import os

import psycopg
from hookpost import Events
from pydantic import BaseModel


class InvoicePaid(BaseModel):
    id: int


events = Events()
invoice_paid = events.define("invoice.paid", InvoicePaid, example=InvoicePaid(id=1))

with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as connection:
    events.declare(connection)

    with connection.transaction(force_rollback=True):
        invoice_paid.emit(connection, "acme", InvoicePaid(id=41))

    with connection.transaction():
        # Your application's own change goes here.
        invoice_paid.emit(connection, "acme", InvoicePaid(id=42))
