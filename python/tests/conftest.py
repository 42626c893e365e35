"""One PostgreSQL for all tests, which connect with only the application's rights."""

import os
import subprocess
import tempfile
import uuid
from pathlib import Path

import django
import psycopg
import pytest
from django.conf import settings
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row
from relay import Relay
from shop import ROOT

BINARY = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/hookpost"

SETUP = """
    create role shop login password 'shop';
    select hookpost.grant_access('shop', 'app');
    create table public.payments (account text);
    create table public.invoices (id integer generated always as identity, account text, paid bool);
    grant select, insert, update on public.payments, public.invoices to shop;
"""


@pytest.fixture(scope="session")
def owner_url():
    env = {name: os.environ[name] for name in ("PATH", "HOOKPOST_PG_BIN") if name in os.environ}
    # Not under pytest's directory, which the server's user cannot enter when root runs the tests.
    with tempfile.TemporaryDirectory(prefix="hookpost-python-") as directory:
        log = Path(directory, "log")
        with log.open("w") as output:
            dev = subprocess.Popen(
                [BINARY, "dev"], cwd=directory, env=env, stdout=output, stderr=output
            )
        try:
            for _ in range(2400):
                if "Ctrl-C" in log.read_text() or has_ended(dev, within=0.05):
                    break
            assert "Ctrl-C" in log.read_text(), log.read_text()
            yield Path(directory, ".hookpost/database-url").read_text().strip()
        finally:
            dev.terminate()
            dev.wait()


def has_ended(process, within):
    try:
        process.wait(within)
    except subprocess.TimeoutExpired:
        return False
    return True


@pytest.fixture(scope="session")
def relay(owner_url):
    with psycopg.connect(owner_url) as owner:
        owner.execute(SETUP)
        address = (owner.info.host, owner.info.port)
    with Relay(address) as relay:
        yield relay


@pytest.fixture(scope="session")
def url(owner_url, relay):
    """The application's database, through the relay."""
    name = conninfo_to_dict(owner_url)["dbname"]
    database = {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": name,
        "USER": "shop",
        "PASSWORD": "shop",
        "HOST": "127.0.0.1",
        "PORT": relay.port,
    }
    settings.configure(
        DATABASES={
            "default": database,
            "binding": {**database, "OPTIONS": {"server_side_binding": True}},
            "sqlite": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"},
        }
    )
    django.setup()
    return f"postgresql://shop:shop@127.0.0.1:{relay.port}/{name}"


@pytest.fixture(scope="session")
def observer(url):
    """Sees only what has been committed."""
    with psycopg.connect(url, autocommit=True, row_factory=dict_row) as connection:
        yield connection


@pytest.fixture
def db(url):
    """A transaction that is never committed."""
    with psycopg.connect(url) as connection, connection.transaction(force_rollback=True):
        yield connection


@pytest.fixture
def account(observer):
    """A new account. Its webhook makes `emit` store events, and subscribes to none of them."""
    account = str(uuid.uuid4())
    sql = "select hookpost.create_webhook(%s, 'http://127.0.0.1/', events => '{none}')"
    observer.execute(sql, [account])
    return account


@pytest.fixture
def committed(observer, account):
    """Gives the account's rows of a table or view."""
    return lambda table: observer.execute(
        f"select * from {table} where account = %s", [account]
    ).fetchall()
