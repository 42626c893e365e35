export interface PastedRequest {
  headers: Record<string, string[]>;
  body: string;
  /** As the signature header spells it. */
  brand: string | undefined;
}

/** Reads a request as it is copied from a log or a terminal. Null if no body can be told apart. */
export function parseRequest(pasted: string): PastedRequest | null {
  // Hookpost's bodies are compact JSON, so space around one can only have come from copying.
  const text = pasted.trim();
  const bodyStart = text.search(/^[ \t]*\{/m);
  if (bodyStart < 0) return null;

  const headers: Record<string, string[]> = Object.create(null);
  let brand: string | undefined;
  for (const line of text.slice(0, bodyStart).split("\n")) {
    const [, name, value] = /^([\w.-]+):(.*)$/.exec(line.trim()) ?? [];
    if (name === undefined || value === undefined) continue;
    (headers[name] ??= []).push(value);
    if (/\bt=/.test(value)) brand ??= /^x-(.+)-signature$/i.exec(name)?.[1];
  }
  return { headers, body: text.slice(bodyStart).trimStart(), brand };
}
