import asyncio
import re
from importlib import import_module
from typing import get_args

import django.db
import psycopg
import pytest
from asgiref.sync import async_to_sync
from hookpost import EmitErrorCode
from pages import write_guide
from shop import ROOT
from sqlalchemy import NullPool
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine


@pytest.fixture(autouse=True)
def guide(tmp_path, monkeypatch):
    write_guide(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def with_psycopg(example, url, *args):
    with psycopg.connect(url) as connection:
        example.mark_paid(connection, *args)


def with_sqlalchemy(example, url, *args):
    engine = create_async_engine(url.replace(":", "+asyncpg:", 1), poolclass=NullPool)
    asyncio.run(example.mark_paid(AsyncSession(engine), *args))


def with_django(example, _url, *args):
    async_to_sync(example.amark_paid)(*args)
    django.db.connection.close()


@pytest.mark.parametrize("run", [with_psycopg, with_sqlalchemy, with_django])
def test_an_example_commits_the_change_and_the_event(run, url, observer, account, committed):
    sql = "insert into invoices (account) values (%s) returning id"
    invoice = observer.execute(sql, [account]).fetchone()["id"]

    run(import_module(run.__name__), url, account, invoice)

    assert [row["paid"] for row in committed("invoices")] == [True]
    assert [event["data"] for event in committed("hookpost.events")] == [{"id": invoice}]


def test_the_example_of_versions_stores_both(observer, account, committed):
    with observer.transaction():
        import_module("with_versions").announce(observer, account, 7)

    [event] = committed("hookpost.events")
    assert (event["version"], event["data"]) == ("2", {"number": "A-7"})
    assert event["other_versions"] == {"1": {"id": 7}}


def test_the_guide_names_every_code():
    named = re.findall(r"`(\w+)`", (ROOT / "docs/guides/python.md").read_text())

    assert set(get_args(EmitErrorCode)) <= set(named)
