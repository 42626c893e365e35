import enum
from datetime import date, datetime, timedelta, timezone

import pytest
from hookpost import EmitError, Events
from shop import Anything, Invoice, InvoiceV2, anything_v2, invoice_paid, invoice_paid_v2

EAST, WEST = (timezone(timedelta(hours=hours)) for hours in (1, -1))
V2 = invoice_paid_v2.with_data(InvoiceV2(number="7"))


@pytest.mark.parametrize(
    ("argument", "value", "message"),
    [
        ("account", 7, "must be a str, not int"),
        ("account", None, "must be a str, not NoneType"),
        ("account", "\ud800", "lone surrogate"),
        ("event_id", "é" * 128, "is 256 bytes long; the limit is 255"),
        ("occurred_at", datetime(2024, 1, 1), "must have a time zone"),
        ("occurred_at", date(2024, 1, 1), "must be a datetime, not date"),
        ("occurred_at", datetime.min.replace(tzinfo=EAST), "years 1 to 9999"),
        ("occurred_at", datetime.max.replace(tzinfo=WEST), "years 1 to 9999"),
        ("other_versions", V2, "must be a list"),
        ("other_versions", {"2": {"number": "7"}}, "must be a list"),
        ("other_versions", [V2, V2], "gives version 2 a second time"),
        ("other_versions", [invoice_paid.with_data(Invoice(id=7))], "version 1 a second time"),
        ("other_versions", [anything_v2.with_data(Anything(1))], "a version of anything"),
        ("other_versions", [invoice_paid_v2.with_data(Invoice(id=7))], "the class InvoiceV2"),
    ],
)
def test_a_bad_argument_is_refused_by_its_name(db, argument, value, message):
    arguments = {"account": "acme", "data": Invoice(id=7), argument: value}

    with pytest.raises(EmitError, match=f"^{argument}.*{message}"):
        invoice_paid.emit(db, **arguments)


@pytest.mark.parametrize("moment", [datetime.min, datetime.max])
def test_the_first_and_the_last_moment_are_kept(db, account, moment):
    occurred_at = moment.replace(tzinfo=timezone.utc)

    invoice_paid.emit(db, account, Invoice(id=7), occurred_at=occurred_at)

    sql = "select occurred_at at time zone 'UTC' from hookpost.events where account = %s"
    assert db.execute(sql, [account]).fetchall() == [(moment,)]


def test_an_enum_is_sent_by_its_value(db):
    Ids = enum.Enum("Ids", {"FIRST": "one"}, type=str)

    assert invoice_paid.emit(db, "acme", Invoice(id=7), event_id=Ids.FIRST) == "one"


def test_an_event_has_up_to_100_other_versions(db, account):
    events = Events()
    own, *versions = [events.define("wide", Anything, version=f'"{n}"') for n in range(102)]
    others = [version.with_data(Anything(None)) for version in versions]

    with pytest.raises(EmitError, match="more than 100 versions"):
        own.emit(db, account, Anything(1), other_versions=others)
    own.emit(db, account, Anything(1), other_versions=others[:100])

    sql = "select version, other_versions from hookpost.events where account = %s"
    stored = db.execute(sql, [account]).fetchall()
    assert stored == [('"0"', {f'"{n}"': None for n in range(1, 101)})]
