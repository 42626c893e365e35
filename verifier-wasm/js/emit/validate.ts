import { EmitError, pathTo, shortened } from "./errors.ts";
import type { Issue, Schema, Verdict } from "./types.ts";

const ISSUES_SHOWN = 5;

/** The schema's output for the value. If the schema does not answer at once, a promise that rejects. */
export function validated(argument: string, schema: Schema, value: unknown): unknown {
  // A transform can throw, and a recursive schema can run out of stack.
  const threw = (cause: unknown): never => {
    const message = `${argument}: the schema threw an error, which is this one's cause`;
    throw new EmitError("schema_mismatch", message, { cause });
  };
  let verdict: Verdict | Promise<Verdict>;
  try {
    verdict = schema["~standard"].validate(value);
  } catch (cause) {
    return threw(cause);
  }
  // Zod also hands back what was thrown in a promise.
  if ("then" in verdict) return verdict.then(() => refuseAsync(argument), threw);
  if (!verdict.issues) return verdict.value;

  const issues = Array.from(verdict.issues);
  const lines = issues.slice(0, ISSUES_SHOWN).map((issue) => describe(argument, issue));
  if (issues.length > ISSUES_SHOWN) lines.push(`and ${issues.length - ISSUES_SHOWN} more`);
  throw new EmitError("schema_mismatch", lines.join("; "));
}

function refuseAsync(argument: string): never {
  const why = "your transaction could end while it runs. Make such checks before emit";
  throw new EmitError("invalid_definition", `${argument}: the schema is asynchronous, and ${why}`);
}

function describe(argument: string, { path = [], message }: Issue): string {
  const keys = Array.from(path, (step) => (typeof step === "object" ? step.key : step));
  return `${pathTo(argument, keys)}: ${shortened(message, 300)}`;
}
