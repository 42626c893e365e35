// Every copy of @opentelemetry/api 1.x meets the others under these two global symbols. Reading
// them takes no import, which a bundler would fail on where the package is missing.

import { characterFault } from "./text.ts";

const API: unique symbol = Symbol.for("opentelemetry.js.api.1");
const SPAN = Symbol.for("OpenTelemetry Context Key SPAN");

interface Span {
  spanContext(): { traceId: string; spanId: string; traceFlags: number };
}

interface Registry {
  [API]?: { context?: { active(): { getValue(key: symbol): Span | undefined } } };
}

function activeTraceparent(): string | null {
  const span = (globalThis as Registry)[API]?.context?.active().getValue(SPAN);
  if (!span) return null;
  const { traceId, spanId, traceFlags } = span.spanContext();
  return `00-${traceId}-${spanId}-${(traceFlags & 0xff).toString(16).padStart(2, "0")}`;
}

/** Tracing must never fail a transaction. SQL ignores a malformed value, if it can be sent at all. */
export function traceparentFor(given: unknown): string | null {
  if (given === undefined) return activeTraceparent();
  return typeof given === "string" && !characterFault(given) ? given : null;
}
