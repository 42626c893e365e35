from datetime import datetime, timedelta, timezone

import django.db
import psycopg
import pytest
import sqlalchemy
from asgiref.sync import async_to_sync
from drivers import DRIVERS
from hookpost import EmitError, Events
from shop import MIB, Invoice, InvoiceV2, events, invoice_paid, invoice_paid_v2

# What some driver takes for a placeholder, a quote or an escape.
AWKWARD = "100% %s %(data)s :data $1 {0} 'a' \"b\" \\n \\ é 😀"
TRACEPARENT = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"


@pytest.fixture(params=DRIVERS)
def driver(request):
    return request.param


@pytest.fixture
def begin(driver, url):
    return lambda: DRIVERS[driver](url)


def test_an_event_commits_with_the_change(begin, account, committed):
    moment = datetime(2024, 2, 29, 1, 2, 3, 456789, timezone(timedelta(hours=5, minutes=30)))

    with begin() as tx:
        tx.pay(account)
        event_id = tx.emit(
            invoice_paid,
            account,
            Invoice(id=7, note=AWKWARD),
            event_id=AWKWARD,
            occurred_at=moment,
            resource_url="https://example.com/a%20b",
            ordering_key="invoice-7",
            other_versions=[invoice_paid_v2.with_data(InvoiceV2(number=AWKWARD))],
            traceparent=TRACEPARENT,
        )
        assert committed("hookpost.events") == []

    [event] = committed("hookpost.events")
    expected = {
        "id": AWKWARD,
        "event": "invoice.paid",
        "version": "1",
        "data": {"id": 7, "note": AWKWARD},
        "occurred_at": moment,
        "resource_url": "https://example.com/a%20b",
        "ordering_key": "invoice-7",
        "other_versions": {"2": {"number": AWKWARD}},
        "traceparent": TRACEPARENT,
    }
    assert {column: event[column] for column in expected} == expected
    assert (event_id, len(committed("payments"))) == (AWKWARD, 1)


def test_an_event_rolls_back_with_the_change(begin, account, committed):
    with pytest.raises(ZeroDivisionError), begin() as tx:
        tx.emit(invoice_paid, account, Invoice(id=7))
        tx.pay(account)
        raise ZeroDivisionError

    assert committed("hookpost.events") == committed("payments") == []


def test_a_bad_payload_sends_nothing_and_the_change_commits(begin, account, committed, relay):
    bad = [
        ("too_large", Invoice(id=7, note="x" * MIB)),
        ("invalid_character", Invoice.model_construct(id=7, note="\ud83d")),
        ("invalid_character", Invoice(id=7, note="\0")),
        ("schema_mismatch", Invoice.model_construct(id="seven")),
        ("schema_mismatch", {"id": 7}),
    ]

    with begin() as tx:
        tx.pay(account)
        before = relay.round_trips
        for code, data in bad:
            with pytest.raises(EmitError) as refused:
                tx.emit(invoice_paid, account, data)
            assert refused.value.code == code
        assert relay.round_trips == before
        event_id = tx.emit(invoice_paid, account, Invoice(id=8))

    assert [event["id"] for event in committed("hookpost.events")] == [event_id]
    assert len(committed("payments")) == 1


def test_an_emit_is_one_round_trip(driver, begin, account, relay):
    counts = []

    with begin() as tx:
        tx.pay(account)
        for number in range(12):
            before = relay.round_trips
            options = {"event_id": str(number)} if number % 2 else {}
            tx.emit(invoice_paid, account, Invoice(id=number), **options)
            counts.append(relay.round_trips - before)

    # Under SQLAlchemy the driver prepares the statement, once for each connection.
    expected = [1] * 12
    if driver.startswith("sqlalchemy"):
        expected[0 if "asyncpg" in driver else 5] = 2
    assert counts == expected


def test_declare_fills_the_reference(driver, begin, observer):
    own = Events()
    own.define(driver, Invoice, description=AWKWARD, example=Invoice(id=7))

    with begin() as tx:
        assert (tx.declare(own), tx.declare(own)) == (True, False)

    sql = "select description, schema ->> 'title' as title, example from hookpost.event_types"
    assert observer.execute(f"{sql} where event = %s", [driver]).fetchall() == [
        {"description": AWKWARD, "title": "Invoice", "example": {"id": 7, "note": ""}}
    ]


def test_the_call_of_the_other_kind_fails_at_once(begin, account):
    with begin() as tx:
        # Nothing awaits the async calls here, as in sync code that makes this mistake.
        emit = invoice_paid.emit if tx.run else invoice_paid.aemit
        declare = events.declare if tx.run else events.adeclare
        advice = "Call `await aemit" if tx.run else "Call `emit"

        with pytest.raises(EmitError, match=advice):
            tx.call(emit, account, Invoice(id=7))
        with pytest.raises(EmitError, match=advice):
            tx.call(declare)


def test_what_is_no_transaction_is_refused(url):
    engine = sqlalchemy.create_engine(url.replace("postgresql", "postgresql+psycopg", 1))

    for tx in (None, url, engine, django.db.connections, django.db.connections["sqlite"]):
        for emit in (invoice_paid.emit, invoice_paid.aemit):
            with pytest.raises(EmitError, match=f"not .*{type(tx).__name__}$") as refused:
                emit(tx, "acme", Invoice(id=7))
            assert refused.value.code == "not_a_transaction"


def test_a_cursor_keeps_its_rows(db, account):
    with db.cursor() as plain, db.cursor("named") as named:
        for cursor in (plain, named):
            cursor.execute("select generate_series(1, 2)")

            invoice_paid.emit(cursor, account, Invoice(id=7))

            assert cursor.fetchall() == [(1,), (2,)]


def test_a_pipeline_gives_the_id(db, account):
    with db.pipeline():
        assert invoice_paid.emit(db, account, Invoice(id=7), event_id="piped") == "piped"


def test_a_refusal_that_needs_the_database_is_the_drivers_error(db, account):
    other = Events().define("invoice.voided", Invoice)
    invoice_paid.emit(db, account, Invoice(id=7), event_id="taken")

    with pytest.raises(psycopg.errors.InvalidParameterValue, match="already names an event"):
        other.emit(db, account, Invoice(id=7), event_id="taken")


def test_autocommit_is_refused_for_an_event_but_not_for_declaring(driver, url, account, committed):
    with DRIVERS[driver](url, autocommit=True) as tx:
        with pytest.raises(EmitError, match="tx: is not in a transaction"):
            tx.emit(invoice_paid, account, Invoice(id=7))
        own = Events()
        own.define(f"{driver}.alone", Invoice)
        assert tx.declare(own) is True

    assert committed("hookpost.events") == []


def test_psycopg_may_begin_by_itself_or_by_a_block(url, account, committed):
    with psycopg.connect(url) as implicit:
        invoice_paid.emit(implicit, account, Invoice(id=7))
    with psycopg.connect(url, autocommit=True) as explicit, explicit.transaction():
        invoice_paid.emit(explicit, account, Invoice(id=8))

    assert len(committed("hookpost.events")) == 2


def test_async_django_uses_a_connection_of_the_callers_own(account, committed):
    own = django.db.connections.create_connection("default")
    own.set_autocommit(False)

    async def emit():
        await invoice_paid.aemit(own, account, Invoice(id=7))

    async_to_sync(emit)()
    before_commit = committed("hookpost.events")
    own.commit()
    own.close()

    assert (before_commit, len(committed("hookpost.events"))) == ([], 1)
