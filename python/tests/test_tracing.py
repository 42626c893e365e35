import pytest
from drivers import DRIVERS
from opentelemetry.sdk.trace import TracerProvider, sampling
from shop import Invoice, invoice_paid

GIVEN = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"


def span(sampler=sampling.ALWAYS_ON):
    return TracerProvider(sampler).get_tracer("shop").start_as_current_span("pay")


@pytest.mark.parametrize(
    "driver", ["psycopg", "psycopg-async", "sqlalchemy-async-asyncpg-session", "django-async"]
)
@pytest.mark.parametrize("sampler", [sampling.ALWAYS_ON, sampling.ALWAYS_OFF])
def test_an_event_has_the_current_span(url, account, committed, driver, sampler):
    with span(sampler) as current, DRIVERS[driver](url) as tx:
        tx.emit(invoice_paid, account, Invoice(id=7))

    [event] = committed("hookpost.events")
    _, trace_id, span_id, flags = (int(part, 16) for part in event["traceparent"].split("-"))
    context = current.get_span_context()
    assert (trace_id, span_id) == (context.trace_id, context.span_id)
    assert flags & 1 == (sampler is sampling.ALWAYS_ON)


def test_outside_a_span_there_is_no_trace(observer, account, committed):
    with observer.transaction():
        invoice_paid.emit(observer, account, Invoice(id=7))

    assert committed("hookpost.events")[0]["traceparent"] is None


@pytest.mark.parametrize("given", [GIVEN, "", "nonsense", "\0", "\ud800", 7])
def test_a_given_trace_wins_and_a_bad_one_fails_nothing(observer, account, committed, given):
    with span(), observer.transaction():
        invoice_paid.emit(observer, account, Invoice(id=7), traceparent=given)

    assert committed("hookpost.events")[0]["traceparent"] == (GIVEN if given == GIVEN else None)
