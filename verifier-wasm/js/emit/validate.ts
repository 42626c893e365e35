import { EmitError, pathTo, shortened } from "./errors.ts";
import type { Issue, Schema, Verdict } from "./types.ts";

const ISSUES_SHOWN = 5;

/** The schema's output for the value. */
export async function validated(
  argument: string,
  schema: Schema,
  value: unknown,
): Promise<unknown> {
  let verdict: Verdict;
  try {
    verdict = await schema["~standard"].validate(value);
  } catch (cause) {
    // A transform can throw, and a recursive schema can run out of stack.
    const message = `${argument}: the schema threw an error, which is this one's cause`;
    throw new EmitError("schema_mismatch", message, { cause });
  }
  if (!verdict.issues) return verdict.value;

  const issues = Array.from(verdict.issues);
  const lines = issues.slice(0, ISSUES_SHOWN).map((issue) => describe(argument, issue));
  if (issues.length > ISSUES_SHOWN) lines.push(`and ${issues.length - ISSUES_SHOWN} more`);
  throw new EmitError("schema_mismatch", lines.join("; "));
}

function describe(argument: string, { path = [], message }: Issue): string {
  const keys = Array.from(path, (step) => (typeof step === "object" ? step.key : step));
  return `${pathTo(argument, keys)}: ${shortened(message, 300)}`;
}
