"""The package refuses just what PostgreSQL refuses. The random cases are the same in each run."""

import json
import math
import random
import re
import struct

import psycopg
import pytest
from hookpost import EmitError, Events
from pydantic import RootModel
from shop import MIB, ROOT, Anything, anything, anything_v2

CHARACTERS = 'a :,"\\/\b\f\n\r\t\x01\x1f\x7f\x80é€\u2028\uffff😀'
FLOATS = [0.0, -0.0, 1.0, 1e15, 1e16, 1e21, -1.5e300, 1e-5, 1.5e-7, 5e-324, 1.7976931348623157e308]


def random_text(rng, hazard):
    pieces = rng.choices([*CHARACTERS, ": null", "-0e0", "\\u0000"], k=rng.randrange(6))
    if rng.random() < hazard:
        pieces.insert(rng.randint(0, len(pieces)), rng.choice("\0\ud800\udfff"))
    return "".join(pieces)


def random_float(rng, hazard):
    if rng.random() < hazard:
        return float(rng.choice(["nan", "inf", "-inf"]))
    any_bits = struct.unpack("d", rng.randbytes(8))[0]
    return rng.choice([rng.choice(FLOATS), rng.random(), 0.5 if math.isnan(any_bits) else any_bits])


def random_value(rng, hazard=0.0, depth=3):
    """`hazard` is the chance that a string, key or float is one that cannot be stored."""

    def members():
        return [random_value(rng, hazard, depth - 1) for _ in range(rng.randrange(6))]

    leaves = [
        lambda: rng.choice([None, True, False]),
        lambda: rng.randint(-(10**30), 10**30) // 10 ** rng.randrange(31),
        lambda: random_float(rng, hazard),
        lambda: random_text(rng, hazard),
    ]
    branches = [members, lambda: {random_text(rng, hazard): member for member in members()}]
    return rng.choice(branches if depth > 1 else leaves + branches * depth)()


def postgres_takes(db, sql, values):
    try:
        with db.transaction():
            db.execute(sql, values)
    except psycopg.DataError:
        return False
    return True


def package_takes(call, *args, **options):
    """Whatever it lets through and PostgreSQL refuses is the driver's error, and fails the test."""
    try:
        call(*args, **options)
    except EmitError:
        return False
    return True


def verdicts(db, data, other=None):
    versions = other and {"2": other}
    sql = "select hookpost.emit('none', 'anything', %s, other_versions => %s)"
    others = other and [anything_v2.with_data(Anything(other))]
    return (
        package_takes(anything.emit, db, "none", Anything(data), other_versions=others),
        postgres_takes(db, sql, [json.dumps(data), json.dumps(versions)]),
    )


def size_in_postgres(db, value):
    sql = "select octet_length(hookpost_private.compact_json(%s))"
    return db.execute(sql, [json.dumps(value)]).fetchone()[0]


@pytest.fixture
def owner(owner_url):
    with psycopg.connect(owner_url) as connection:
        yield connection


def test_random_payloads(db):
    rng = random.Random(1)
    taken = 0

    for _ in range(300):
        data = random_value(rng, hazard=0.05)
        ours, theirs = verdicts(db, data)
        assert ours == theirs, ascii(data)
        taken += ours

    assert 50 < taken < 250


@pytest.mark.parametrize("seed", range(6))
def test_random_payloads_at_the_size_limit(db, owner, seed):
    rng = random.Random(seed)
    content = [FLOATS, *(random_value(rng) for _ in range(30))]
    other = [random_value(rng) for _ in range(10)] if seed % 2 else None
    room = MIB - size_in_postgres(owner, [content, ""])
    room -= size_in_postgres(owner, other) if other else 0

    assert verdicts(db, [content, "x" * room], other) == (True, True)
    assert verdicts(db, [content, "x" * (room + 1)], other) == (False, False)


def test_short_numbers_that_print_long(db):
    assert verdicts(db, [1e300] * 3472) == (True, True)
    assert verdicts(db, [1e300] * 3473) == (False, False)


@pytest.mark.parametrize(("zeros", "is_taken"), [(131_071, True), (131_072, False)])
def test_the_longest_number(db, zeros, is_taken):
    counted = Events().define("counted", RootModel[int])
    sql = "select hookpost.emit('none', 'counted', %s)"

    assert package_takes(counted.emit, db, "none", RootModel[int](10**zeros)) == is_taken
    assert postgres_takes(db, sql, ["1" + "0" * zeros]) == is_taken


def blanks():
    """What SQL trims, and its neighbours, which Python may count as white space."""
    source = (ROOT / "sql/base/refusals.sql").read_text()
    codes = [int(code, 16) for code in re.findall(r"\\u([0-9A-F]{4})", source)]
    assert codes
    return sorted({chr(near) for code in [*codes, 9, 12, 32] for near in range(code - 1, code + 2)})


@pytest.mark.parametrize("argument", ["account", "event_id", "ordering_key", "resource_url"])
def test_text_arguments(db, argument):
    texts = ["", "\0", "a\nb", "a\x7f", "a\x80", "a\n", "é" * 127 + "a", "é" * 128, " " * 3000]
    texts += ["é" * 2048, "é" * 2049, " " + "é" * 2048, " " + "a" * 255, *blanks()]
    named = "account => %s" if argument == "account" else f"account => 'none', {argument} => %s"
    sql = f"select hookpost.emit(event => 'anything', data => '1', {named})"

    for text in texts:
        arguments = {"account": "none", "data": Anything(1), argument: text}
        ours = package_takes(anything.emit, db, **arguments)
        assert ours == postgres_takes(db, sql, [text]), ascii(text)


@pytest.mark.parametrize(
    ("argument", "texts"),
    [
        ("name", ["", "a b", "é", "aZ9._:/-", "a" * 255, "a" * 256, "hookpost.a", "hookpost"]),
        ("name", ["webhook.test", "webhook.tests"]),
        ("version", ["", " ", "2024-01", "é" * 127, "é" * 128]),
        ("description", ["", "é" * 10_000, "é" * 10_001, " a" + "\r\n" * 9998 + "a "]),
    ],
)
def test_definitions(db, argument, texts):
    sql = "select hookpost.declare_event_type(%(name)s, %(description)s, version => %(version)s)"

    for text in texts:
        arguments = {"name": "sample", "version": "1", "description": None, argument: text}
        ours = package_takes(Events().define, model=Anything, **arguments)
        assert ours == postgres_takes(db, sql, arguments), ascii(text[:20])


@pytest.mark.parametrize(("size", "is_taken"), [(65_536, True), (65_537, False)])
def test_the_largest_example(db, size, is_taken):
    example = "x" * (size - len('""'))
    sql = "select hookpost.declare_event_type('sample', example => %s)"

    assert package_takes(Events().define, "sample", Anything, example=Anything(example)) == is_taken
    assert postgres_takes(db, sql, [json.dumps(example)]) == is_taken
