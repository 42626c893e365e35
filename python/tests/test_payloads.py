import enum
import pickle
import re
import uuid
from datetime import datetime, timezone
from decimal import Decimal
from typing import Annotated, Any, Generic, Literal, TypeVar

import jsonschema
import pydantic
import pytest
from hookpost import EmitError, Events
from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic.alias_generators import to_camel
from shop import Anything, Invoice, InvoiceV2, anything, invoice_paid

SECRET = "hunter2"
NAN = float("nan")


class Status(enum.Enum):
    PAID = "paid"


class Line(BaseModel, frozen=True):
    price: float = 1


class SecretLine(Line, frozen=True):
    cost: str = SECRET


class Tree(BaseModel):
    child: "Tree | Twig | None" = None
    kind: Literal["tree"] = "tree"


class Twig(BaseModel):
    child: "Tree | Twig | None" = None
    kind: Literal["twig"] = "twig"


def holding(annotation):
    return create_model("Holder", x=(annotation, ...))


def nested(levels, wrap=lambda value: [value], value=None):
    for _ in range(levels):
        value = wrap(value)
    return value


@pytest.fixture
def send(db, account):
    """Gives the stored data, after another validator has held it against the declared schema."""

    def send(model, data):
        events = Events()
        event_id = events.define("sample", model).emit(db, account, data)
        events.declare(db)
        stored, schema = db.execute(
            "select e.data, t.schema from hookpost.events e join hookpost.event_types t "
            "using (event, version) where e.account = %s and e.id = %s",
            [account, event_id],
        ).fetchone()
        jsonschema.validate(stored, schema)
        return stored

    return send


@pytest.mark.parametrize(
    ("annotation", "value", "sent"),
    [
        (Decimal, "1E+3", "1E+3"),
        (datetime, datetime(2024, 1, 2, tzinfo=timezone.utc), "2024-01-02T00:00:00Z"),
        (Status, "paid", "paid"),
        (int, 10**40, 10**40),
        (str, "\\u0000", "\\u0000"),
        (str, '{"a": 1}', '{"a": 1}'),
        (tuple[int, str], (1, "a"), [1, "a"]),
        (dict[int, str], {1: "a"}, {"1": "a"}),
        (set[Line], {Line()}, [{"price": 1}]),
        (list[Line], [SecretLine()], [{"price": 1}]),
        (Invoice | Line, SecretLine(), {"price": 1}),
        (pydantic.SecretStr, SECRET, "**********"),
        (pydantic.Json[list[int]], "[1]", [1]),
        (Annotated[list[str], pydantic.BeforeValidator(str.split)], "a b", ["a", "b"]),
        (Annotated[int, pydantic.AfterValidator(lambda euros: euros * 100)], 2, 200),
        (Annotated[int, pydantic.PlainSerializer(str, return_type=str)], 2, "2"),
        (Annotated[float, Field(ge=0.1, le=0.1)], 0.1, 0.1),
        (Annotated[bytes, Field(min_length=2)], "é".encode(), "é"),
        (Annotated[str, Field(pattern=re.compile("^a$", re.IGNORECASE))], "A", "A"),
        (Annotated[str, Field(pattern=re.compile("^(?!b)a$"))], "a", "a"),
        (Annotated[str, pydantic.StringConstraints(pattern="^a$", to_upper=True)], "a", "A"),
    ],
)
def test_a_valid_value_is_sent_as_declared(send, annotation, value, sent):
    model = holding(annotation)

    assert send(model, model(x=value)) == {"x": sent}


@pytest.mark.parametrize(
    ("annotation", "value", "code", "message"),
    [
        (int, SECRET, "schema_mismatch", "x: must be of type integer, not string"),
        (int, 1.5, "schema_mismatch", "x: must be of type integer, not number"),
        (str, None, "schema_mismatch", "x: must be of type string, not null"),
        (list[int], [1, SECRET], "schema_mismatch", "x[1]: must be of type integer"),
        (dict[str, int], {"a b": SECRET}, "schema_mismatch", 'x["a b"]: must be of type'),
        (tuple[int, str], (1, 2), "schema_mismatch", "x[1]: must be of type string"),
        (
            Decimal,
            0,
            "schema_mismatch",
            "x: must be of type string, not number. Pydantic converts no default",
        ),
        (
            dict[pydantic.constr(pattern="^a"), int],
            {"a": None},
            "schema_mismatch",
            "x.a: must be of type integer",
        ),
        (datetime, SECRET, "schema_mismatch", "x: holds a value that is not of its declared"),
        (uuid.UUID, SECRET, "schema_mismatch", "x: holds a value that is not of its declared"),
        (Any, object(), "schema_mismatch", "x: holds a value"),
        (Any, b"\xff", "schema_mismatch", "x: holds a value"),
        (Invoice | None, Invoice.model_construct(), "schema_mismatch", "x.id: is missing"),
        (Line, InvoiceV2(number=SECRET), "schema_mismatch", "x"),
        (Line, {"price": 1, "cost": SECRET}, "schema_mismatch", "x.cost: is not in the declared"),
        (pydantic.SerializeAsAny[Line], SecretLine(), "schema_mismatch", "x.cost: is not in"),
        (float | None, NAN, "not_json", "x: is NaN or infinite"),
        (Any, {"a": [float("-inf")]}, "not_json", "x.a[0]: is NaN or infinite"),
        (set[Line], {Line(price=NAN)}, "not_json", "x[0].price: is NaN or infinite"),
        (Decimal, Decimal("NaN"), "not_json", "x: is NaN or infinite"),
        (Any, {1: SECRET, "1": SECRET}, "not_json", "x: has two keys that are the same"),
        (Any, iter([SECRET]), "not_json", "x: is an iterator"),
        (str, SECRET + "\0", "invalid_character", "x: contains a NUL"),
        (bytes, b"\0", "invalid_character", "x: contains a NUL"),
        (list[str], ["", SECRET + "\udc00"], "invalid_character", "x[1]: contains a lone"),
        (dict[str, int], {SECRET + "\0": 1}, "invalid_character", "x: has a key with a NUL"),
        (Any, {SECRET + "\ud800": 1}, "invalid_character", "x: has a key with a lone"),
    ],
)
def test_a_bad_value_is_refused_by_its_path_and_not_quoted(send, annotation, value, code, message):
    model = holding(annotation)

    with pytest.raises(EmitError) as refused:
        send(model, model.model_construct(x=value))

    error = refused.value
    assert error.code == code
    assert str(error).startswith(f"data.{message}")
    assert SECRET not in repr(error)
    assert error.__context__ is None


class Rights(enum.IntFlag):
    READ = 1
    WRITE = 2


@pytest.mark.parametrize(
    ("annotation", "value", "sent"),
    [
        (Rights, Rights.READ | Rights.WRITE, 3),
        (Annotated[str, Field(pattern="^[a-z]+$"), pydantic.AfterValidator(str.upper)], "a", "A"),
        (Annotated[pydantic.SecretStr, Field(min_length=12)], SECRET * 2, "**********"),
        (Annotated[float, Field(multiple_of=0.1)], 0.1 + 0.2, 0.1 + 0.2),
    ],
)
def test_a_valid_model_is_sent_even_where_its_json_schema_is_narrower(
    db, account, annotation, value, sent
):
    model = holding(annotation)

    Events().define("sample", model).emit(db, account, model(x=value))

    stored = db.execute("select data from hookpost.events where account = %s", [account])
    assert stored.fetchall() == [({"x": sent},)]


def test_a_generic_model_may_be_made_without_its_parameters(send):
    Item = TypeVar("Item")

    class Box(BaseModel, Generic[Item]):
        item: Item

    assert send(Box[Line], Box(item=SecretLine())) == {"item": {"price": 1}}
    with pytest.raises(EmitError, match="data.item: must be of type object"):
        send(Box[Line], Box(item=7))


def test_a_model_that_was_changed_is_judged_as_it_is_now(send):
    invoice = Invoice(id=1)
    invoice.id = 2
    assert send(Invoice, invoice)["id"] == 2

    invoice.id = "two"
    with pytest.raises(EmitError, match="data.id: must be of type integer"):
        send(Invoice, invoice)


def test_a_model_of_another_class_is_refused(db):
    lookalike = create_model("Lookalike", id=(int, 1), note=(str, ""))

    with pytest.raises(EmitError, match="data: must be of the class Invoice, not Lookalike"):
        invoice_paid.emit(db, "acme", lookalike())


@pytest.mark.parametrize("extra", ["ignore", "allow", "forbid"])
def test_a_subclass_adds_no_field(send, extra):
    class Public(BaseModel, extra=extra):
        id: int

    class Private(Public):
        password: str = SECRET
        ratio: float = NAN

        @pydantic.computed_field
        def shout(self) -> str:
            return self.password.upper()

    assert send(Public, Private(id=1)) == {"id": 1}


def test_aliases_and_computed_fields_are_sent_as_declared(send):
    class Order(BaseModel):
        model_config = ConfigDict(alias_generator=to_camel, extra="allow")
        order_id: int
        total: int = Field(validation_alias="sum", serialization_alias="totalCents")
        margin: float = Field(exclude=True)

        @pydantic.computed_field
        def is_free(self) -> bool:
            return self.total == 0

    sent = send(Order, Order(orderId=1, sum=5, margin=NAN, more=1))

    assert sent == {"orderId": 1, "totalCents": 5, "isFree": False, "more": 1}
    with pytest.raises(EmitError, match="^data"):
        send(Order, Order.model_construct())


def test_a_model_may_leave_out_fields_that_have_defaults(send):
    class Sparse(BaseModel):
        note: str | None = None

        @pydantic.model_serializer(mode="wrap")
        def without_nulls(self, write):
            return {key: value for key, value in write(self).items() if value is not None}

    assert send(Sparse, Sparse()) == {}


def test_a_field_may_leave_itself_out(send):
    from pydantic_core import MISSING

    class Patch(BaseModel):
        note: str = Field("", exclude_if=lambda note: not note)
        count: int | MISSING = MISSING

    assert send(Patch, Patch()) == {}


def test_the_deepest_payload_is_taken_and_a_deeper_one_refused(send, db):
    cycle = []
    cycle.append(cycle)

    assert send(Anything, Anything(nested(128))) == nested(128)
    for value in (nested(129), nested(20_000), cycle):
        with pytest.raises(EmitError, match="nested over 128 levels deep") as refused:
            anything.emit(db, "acme", Anything(value))
        assert refused.value.code == "too_deep"


def test_a_deep_union_of_recursive_models_is_checked(db):
    Tree.model_rebuild()
    grown = Events().define("grown", Twig)
    twig = nested(100, lambda child: Twig(child=child))

    assert grown.emit(db, "acme", twig, event_id="deep") == "deep"


def test_the_error_survives_pickling():
    error = pickle.loads(pickle.dumps(EmitError("too_large", "data", "is large")))

    assert (error.code, error.path, str(error)) == ("too_large", "data", "data: is large")
