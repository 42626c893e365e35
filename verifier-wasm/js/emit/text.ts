// Text as PostgreSQL takes and counts it.

export function utf8Length(text: string): number {
  let bytes = 0;
  for (const character of text) {
    const code = character.codePointAt(0) ?? 0;
    bytes += code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  }
  return bytes;
}

/** Counts code points, as `length` does in SQL. */
export function isLongerThan(text: string, most: number): boolean {
  return text.length > 2 * most || [...text].length > most;
}

/** Why PostgreSQL cannot store the text as it is, if so. */
export function characterFault(text: string): string | undefined {
  const nul = text.indexOf("\0");
  if (nul >= 0) return `has a NUL character at index ${nul}, which PostgreSQL cannot store`;
  const surrogate = text.search(/\p{Surrogate}/u);
  if (surrogate < 0) return undefined;
  return `has a lone surrogate at index ${surrogate}, as when a string is cut inside an emoji`;
}

// Those of hookpost_private.trimmed.
const invisible =
  /[ \t\r\n\u00A0\u00AD\u2007\u2009\u200B-\u200F\u2028-\u202F\u2060\u2066-\u2069\u3000\uFEFF]/;

export function trimmed(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && invisible.test(text.charAt(start))) start++;
  while (start < end && invisible.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}
