/** Why a call was refused. */
export type EmitErrorCode =
  | "invalid_definition"
  | "no_json_schema"
  | "unknown_event"
  | "schema_mismatch"
  | "not_json"
  | "invalid_character"
  | "too_large"
  | "too_deep"
  | "invalid_argument"
  | "not_a_transaction";

const mark = Symbol.for("hookpost.EmitError");

/** A call was refused before any SQL ran, so the transaction is still usable. */
export class EmitError extends Error {
  override readonly name = "EmitError";
  readonly code: EmitErrorCode;

  constructor(code: EmitErrorCode, message: string, options?: { cause: unknown }) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, mark, { value: true });
  }

  // A program that both imports and requires this package has two copies of the class.
  static override [Symbol.hasInstance](value: unknown): value is EmitError {
    return typeof value === "object" && value !== null && mark in value;
  }
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}...` : text;
}

/** A name as a message shows it: quoted, on one line and short. */
export function shown(name: unknown): string {
  return typeof name === "string" ? JSON.stringify(shortened(name, 80)) : `this ${typeof name}`;
}

/** The way to a part of an argument as JavaScript writes it, such as `data.lines[0].price`. */
export function pathTo(argument: string, keys: readonly PropertyKey[]): string {
  const steps = keys.map((key) => {
    if (typeof key !== "string") return `[${String(key)}]`;
    return /^[A-Za-z_$][\w$]{0,79}$/.test(key) ? `.${key}` : `[${shown(key)}]`;
  });
  return shortened(argument + steps.join(""), 300);
}
