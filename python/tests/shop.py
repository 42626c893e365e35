"""The events of the application that the tests play."""

from pathlib import Path
from typing import Any

from hookpost import Events
from pydantic import BaseModel, RootModel

ROOT = Path(__file__).parents[2]
MIB = 1024 * 1024


class Invoice(BaseModel):
    id: int
    note: str = ""


class InvoiceV2(BaseModel):
    number: str


Anything = RootModel[Any]

events = Events()
invoice_paid = events.define("invoice.paid", Invoice)
invoice_paid_v2 = events.define("invoice.paid", InvoiceV2, version="2")
anything = events.define("anything", Anything)
anything_v2 = events.define("anything", Anything, version="2")
