"""The trace that an event belongs to."""

import sys


def traceparent_for(given: object) -> str | None:
    if given is None:
        return _current()
    # Tracing must never fail a transaction. SQL ignores a malformed value, if that can be sent.
    return given if isinstance(given, str) and given.isascii() and "\0" not in given else None


def _current() -> str | None:
    # Where nothing has imported OpenTelemetry, there is no span.
    if "opentelemetry.trace" not in sys.modules:
        return None
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    # Not the application's own propagator, which may write another format.
    headers: dict[str, str] = {}
    TraceContextTextMapPropagator().inject(headers)
    return headers.get("traceparent")
