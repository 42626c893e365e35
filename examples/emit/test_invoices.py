import os
import unittest

import psycopg
from invoices import mark_paid


class InvoiceTest(unittest.TestCase):
    def test_paying_emits_an_event(self) -> None:
        url = os.environ["DATABASE_URL"]
        # Rolled back, so nothing is sent.
        with psycopg.connect(url) as db, db.transaction(force_rollback=True):
            db.execute("select hookpost.create_webhook('test', 'https://hooks.example.com')")

            mark_paid(db, "test", 42)

            events = db.execute("select event, data from hookpost.events where account = 'test'")
            self.assertEqual(events.fetchall(), [("invoice.paid", {"id": 42})])
