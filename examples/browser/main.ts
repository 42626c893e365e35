// A page that says whether a pasted request verifies and, if not, why. From the repository's root:
//
//   npm run example:browser

import { type Envelope, VerificationError, verifySignature } from "hookpost";

import { parseRequest, type Problem } from "./request.ts";

interface Verdict {
  tone: "" | "good" | "stale" | "bad";
  headline: string;
  detail: string;
}

const PROBLEMS: Record<Problem, Omit<Verdict, "tone">> = {
  unreadable_headers: {
    headline: "The headers could not be read",
    detail: "Put each on a line of its own, such as X-BeepClock-Signature: t=…,v1=…",
  },
  no_body: {
    headline: "No body found",
    detail: "Paste the JSON body too, on a new line after the headers.",
  },
};

function isEnvelope(value: unknown): value is Envelope {
  const { id, event } = Object(value);
  return typeof id === "string" && typeof event === "string";
}

const named = ({ id, event }: Envelope): string => `Delivery ${id} of ${event}.`;

/** A webhook's template can send any JSON in place of the envelope. */
function describe(body: string): string {
  try {
    const value = JSON.parse(body);
    if (isEnvelope(value)) return named(value);
    if (Array.isArray(value.data) && value.data.every(isEnvelope)) {
      return [`A batch of ${value.data.length}.`, ...value.data.map(named)].join("\n");
    }
  } catch {
    // The signature is right whatever the body is.
  }
  return "The body is as it was signed. It is not the usual envelope.";
}

function judge(pasted: string, key: string): Verdict {
  if (!pasted.trim() || !key.trim()) return { tone: "", headline: "", detail: "" };
  const request = parseRequest(pasted);
  if (typeof request === "string") return { tone: "bad", ...PROBLEMS[request] };
  try {
    verifySignature(request.body, request.headers, key, { brand: request.brand });
    return { tone: "good", headline: "Verified", detail: describe(request.body) };
  } catch (error) {
    if (!(error instanceof VerificationError)) throw error;
    // A pasted request is often old, and this code is given only when the signature is right.
    return error.code === "timestamp_out_of_range"
      ? { tone: "stale", headline: `Verified, but not fresh: ${error.code}`, detail: error.message }
      : { tone: "bad", headline: `Not verified: ${error.code}`, detail: error.message };
  }
}

const element = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

function show(): void {
  const { tone, headline, detail } = judge(
    element<HTMLTextAreaElement>("request").value,
    element<HTMLInputElement>("key").value,
  );
  element("verdict").className = tone;
  element("headline").textContent = headline;
  element("detail").textContent = detail;
}

document.addEventListener("input", show);
show();
