// Reads a request as it is copied from a log or a terminal. Programs print headers in many ways,
// so this looks only for the few that verifying needs, and ignores what stands around them.

type Headers = Record<string, string[]>;

export interface PastedRequest {
  headers: Headers;
  body: string;
  /** As the signature header spells it. */
  brand: string | undefined;
}

export type Problem = "unreadable_headers" | "no_body";

const NAME = /(?<![\w.-])(x-[\w.-]+-(?:signature|webhook-id)|webhook-(?:id|timestamp|signature))/;
/** A colon, a table's tab, or the comma in a pair of quoted strings. */
const SEPARATOR = /(?:["']? *[:\t][ \t]*|["'],\s*)/;
/** In quotes, in a list, bare to the end of its line, or a number. */
const VALUE = /("[^"\n]*"|'[^'\n]*'|\[[^\]]*\]|\w[\w=,+/ \t.-]*$|\d+(?=\s*[,}]))/;
const HEADER = new RegExp(NAME.source + SEPARATOR.source + VALUE.source, "gim");

export function parseRequest(pasted: string): PastedRequest | Problem {
  const found = [...pasted.matchAll(HEADER)];
  const signature = found.find(([, name = ""]) => /signature$/i.test(name));
  if (!signature) {
    // Where there is no trace of a signature, the verifier rightly says that it is missing.
    if (/signature|\bv1=/i.test(pasted)) return "unreadable_headers";
    return { headers: {}, body: pasted, brand: undefined };
  }
  const body = findBody(pasted, signature.index + signature[0].length);
  if (!body) return "no_body";

  const headers: Headers = {};
  for (const { 1: name = "", 2: value = "", index } of found) {
    if (index < body.index) (headers[name] ??= []).push(unquote(value));
  }
  return { headers, body: body.text, brand: brandOf(headers) };
}

/** Some JSON libraries escape `=`, `+` or `/`. No value here has quotes or brackets of its own. */
function unquote(value: string): string {
  return value
    .replace(/\\u([0-9a-f]{4})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/["'[\]\\]/g, "")
    .trim();
}

/** Hookpost's bodies are compact JSON, so space around one can only have come from copying. */
function findBody(pasted: string, from: number): { index: number; text: string } | undefined {
  const rest = pasted.slice(from);
  // A template can make the body any JSON value. It follows a line, or the headers' last brace.
  for (const { index } of rest.matchAll(/[\n}]/g)) {
    const text = rest.slice(index + 1).trim();
    if (isJson(text)) return { index: from + index, text };
  }
  // The body was cut short, or more of the log follows it.
  const line = /^[ \t]*\{".*/m.exec(rest);
  return line ? { index: from + line.index, text: line[0].trim() } : undefined;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function brandOf(headers: Headers): string | undefined {
  return Object.entries(headers)
    .filter(([, values]) => values.some((value) => /\bt=/.test(value)))
    .map(([name]) => /^x-(.+)-signature$/i.exec(name)?.[1])
    .find(Boolean);
}
