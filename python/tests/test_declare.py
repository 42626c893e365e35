from collections.abc import Callable

import pytest
from hookpost import EmitError, Events
from pydantic import BaseModel, Field, create_model
from shop import Invoice, InvoiceV2


class Refund(BaseModel):
    invoice: Invoice
    amount_cents: int = Field(5, serialization_alias="amount", description="In cents.")


def test_each_version_is_declared_as_it_is_sent(db):
    warnings = []
    db.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    events = Events()
    events.define("refund", Invoice)
    example = Refund(invoice=Invoice(id=7))
    events.define("refund", Refund, version="2", description="Money back.", example=example)

    assert events.declare(db) is True

    first, second = db.execute(
        "select version, description, example, schema from hookpost.event_types "
        "where event = 'refund' order by version"
    )
    assert first[:3] == ("1", None, None)
    assert second[:3] == ("2", "Money back.", {"invoice": {"id": 7, "note": ""}, "amount": 5})
    assert second[3]["required"] == ["invoice", "amount"]
    assert second[3]["properties"]["amount"]["description"] == "In cents."
    assert second[3]["$defs"]["Invoice"] == first[3]
    assert warnings == []


@pytest.mark.parametrize(
    ("model", "options", "code"),
    [
        (dict, {}, "invalid_definition"),
        (Invoice(id=7), {}, "invalid_definition"),
        (Invoice, {"version": "taken"}, "invalid_definition"),
        (Invoice, {"version": 2}, "invalid_argument"),
        (Invoice, {"example": InvoiceV2(number="7")}, "schema_mismatch"),
        (create_model("Odd", call=(Callable, ...)), {}, "no_json_schema"),
        (create_model("Odd", text=(str, "\0")), {}, "invalid_character"),
    ],
)
def test_a_bad_definition_is_refused_when_it_is_made(model, options, code):
    events = Events()
    events.define("refund", Invoice, version="taken")

    with pytest.raises(EmitError) as refused:
        events.define("refund", model, **options)

    assert refused.value.code == code
