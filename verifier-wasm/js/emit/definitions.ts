// Reads what `defineEvents` is given, so that a mistake shows when the application starts.

import { checkedFields, checkedId, checkedText } from "./arguments.ts";
import { EmitError, pathTo, shown } from "./errors.ts";
import { kindOf } from "./json.ts";
import { isLongerThan } from "./text.ts";
import type { EventDefinition, Schema, VersionDetails } from "./types.ts";

const MAX_DESCRIPTION_CHARACTERS = 10_000;
const MAX_OTHER_VERSIONS = 100;
const VERSION_FIELDS = ["schema", "description", "example", "jsonSchema"];

export interface Version extends VersionDetails {
  name: string;
  /** Its place in the definitions, for messages. */
  place: string;
}

export interface EventType {
  main: Version;
  others: Version[];
}

function refuse(place: string, cause: string): never {
  throw new EmitError("invalid_definition", `${place}: ${cause}`);
}

function isSchema(value: unknown): value is Schema {
  return typeof (value as Partial<Schema> | undefined)?.["~standard"]?.validate === "function";
}

/** A bare schema is short for `{ schema }`. */
function detailsOf(place: string, definition: unknown, known: string[]): Record<string, unknown> {
  if (isSchema(definition)) return { schema: definition };
  if (!isSchema((definition as Partial<VersionDetails> | undefined)?.schema)) {
    refuse(place, "must be a Standard Schema, as of Zod, Valibot or ArkType, or { schema: one }");
  }
  return checkedFields(place, definition, known);
}

function readVersion(place: string, name: unknown, details: Record<string, unknown>): Version {
  const description = checkedText(`${place}.description`, details.description ?? "");
  if (isLongerThan(description, MAX_DESCRIPTION_CHARACTERS)) {
    refuse(`${place}.description`, `is over its limit of ${MAX_DESCRIPTION_CHARACTERS} characters`);
  }
  const { schema, example, jsonSchema } = details as unknown as VersionDetails;
  const checkedName = checkedId(`${place}.version`, name);
  return { name: checkedName, place, schema, description, example, jsonSchema };
}

function readType(type: string, definition: unknown): EventType {
  const place = shown(type);
  if (!/^[A-Za-z0-9._:/-]{1,255}$/.test(type)) {
    refuse(place, "is not an event type. Use 1 to 255 ASCII letters, digits and ._:/-");
  }
  if (type === "webhook.test" || type.startsWith("hookpost.")) {
    refuse(place, "is reserved for Hookpost's own events");
  }
  const details = detailsOf(place, definition, [...VERSION_FIELDS, "version", "otherVersions"]);
  const main = readVersion(place, details.version ?? "1", details);

  const otherVersions = details.otherVersions ?? {};
  if (kindOf(otherVersions) !== "Object" || isSchema(otherVersions)) {
    refuse(`${place}.otherVersions`, 'must be an object of versions, such as { "2": schema }');
  }
  const others = Object.entries(otherVersions).map(([name, other]) => {
    const otherPlace = pathTo(place, ["otherVersions", name]);
    if (name === main.name) refuse(otherPlace, "is the type's own version");
    return readVersion(otherPlace, name, detailsOf(otherPlace, other, VERSION_FIELDS));
  });
  if (others.length > MAX_OTHER_VERSIONS) {
    refuse(`${place}.otherVersions`, `has more than ${MAX_OTHER_VERSIONS} versions`);
  }
  return { main, others };
}

export function readDefinitions(
  definitions: Record<string, EventDefinition>,
): Map<string, EventType> {
  if (kindOf(definitions) !== "Object") {
    refuse("defineEvents", 'takes an object of event types, such as { "invoice.paid": schema }');
  }
  try {
    return new Map(Object.entries(definitions).map(([type, one]) => [type, readType(type, one)]));
  } catch (error) {
    // The checks that are shared with `emit` have codes of their own.
    throw error instanceof EmitError ? new EmitError("invalid_definition", error.message) : error;
  }
}
