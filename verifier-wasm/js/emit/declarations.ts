// The arguments of `hookpost.declare_event_type` for every type and version.

import type { EventType, Version } from "./definitions.ts";
import { EmitError } from "./errors.ts";
import { kindOf, toJson } from "./json.ts";
import { jsonSchemaOf } from "./json-schema.ts";
import { validated } from "./validate.ts";

interface Declaration {
  event: string;
  version: string;
  description: string | undefined;
  /** This and the example are JSON text. */
  schema: string;
  example: string | undefined;
}

function schemaJson(version: Version): string {
  const place = `${version.place}.jsonSchema`;
  const schema = jsonSchemaOf(version);
  if (!["Object", "Boolean", "Null"].includes(kindOf(schema))) {
    throw new EmitError("invalid_definition", `${place}: must be an object, not ${kindOf(schema)}`);
  }
  return toJson(place, schema, { bytes: 1024 * 1024, refusal: "is over its limit of 1 MiB" });
}

async function exampleJson(version: Version): Promise<string | undefined> {
  if (version.example === undefined) return undefined;
  const place = `${version.place}.example`;
  const example = await validated(place, version.schema, version.example);
  return toJson(place, example, { bytes: 64 * 1024, refusal: "is over its limit of 64 KiB" });
}

export async function declarationsOf(types: Map<string, EventType>): Promise<Declaration[]> {
  const declarations: Declaration[] = [];
  // In one order, so that two releases which start together cannot deadlock.
  for (const [event, { main, others }] of [...types].sort(([a], [b]) => (a < b ? -1 : 1))) {
    // A test event takes its example from the version that was declared last.
    for (const version of [...others, main]) {
      declarations.push({
        event,
        version: version.name,
        description: version.description,
        schema: schemaJson(version),
        example: await exampleJson(version),
      });
    }
  }
  return declarations;
}
