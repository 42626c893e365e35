// The JSON Schema of what is sent: the schema's output, with each Date as a string.

import type { Version } from "./definitions.ts";
import { EmitError, shortened } from "./errors.ts";

interface Converter {
  output(options: { target: string; libraryOptions: object | undefined }): object;
}

interface ZodPart {
  zodSchema: { _zod: { def: { type: string } } };
  jsonSchema: { default?: unknown };
}

interface ValibotPart {
  valibotSchema: { type: string };
  jsonSchema: { default?: unknown };
}

interface ValibotAction {
  valibotAction: { kind: string; type: string };
  jsonSchema: object;
  errors?: string[];
}

const dateTime = (): object => ({ type: "string", format: "date-time" });

const isZodDate = ({ zodSchema }: ZodPart): boolean => zodSchema._zod.def.type === "date";

const VALIBOT_KEEPS_TYPE =
  /^(brand|flavor|readonly|trim(_start|_end)?|to_(lower|upper)_case|normalize)$/;

/**
 * By vendor. They make the three agree that a Date is a string, and that a check which JSON Schema
 * cannot express is left out. So is a default: it has been applied, and may differ at each call.
 */
const LIBRARY_OPTIONS: Record<string, object> = {
  zod: {
    // Zod 4.2 does not call this, and takes "any" for every such part. So `override` does the dates.
    unrepresentable: (part: ZodPart) => (isZodDate(part) ? "any" : "throw"),
    override(part: ZodPart) {
      delete part.jsonSchema.default;
      if (isZodDate(part)) Object.assign(part.jsonSchema, dateTime());
    },
  },
  valibot: {
    overrideSchema({ valibotSchema, jsonSchema }: ValibotPart) {
      delete jsonSchema.default;
      return valibotSchema.type === "date" ? dateTime() : undefined;
    },
    overrideAction: ({ valibotAction: { kind, type }, jsonSchema, errors }: ValibotAction) =>
      errors && (kind === "validation" || VALIBOT_KEEPS_TYPE.test(type)) ? jsonSchema : undefined,
  },
  arktype: { fallback: { date: dateTime } },
};

export function jsonSchemaOf({ place, schema, jsonSchema }: Version): unknown {
  if (jsonSchema !== undefined) return jsonSchema;

  const standard = schema["~standard"];
  const { vendor } = standard;
  const converter = (standard as { jsonSchema?: Converter }).jsonSchema;
  if (!converter) {
    const cure =
      vendor === "valibot"
        ? "Wrap it in toStandardJsonSchema of @valibot/to-json-schema"
        : "Use a version of its library that has Standard JSON Schema";
    const message = `${place}: the schema gives no JSON Schema. ${cure}, or set jsonSchema`;
    throw new EmitError("no_json_schema", message);
  }
  try {
    return converter.output({ target: "draft-2020-12", libraryOptions: LIBRARY_OPTIONS[vendor] });
  } catch (cause) {
    const why = shortened(cause instanceof Error ? cause.message : String(cause), 300);
    const cure =
      "End each transform with a schema of its result, or set jsonSchema, which a class needs too";
    const message = `${place}: the schema gives no JSON Schema (${why}). ${cure}`;
    throw new EmitError("no_json_schema", message, { cause });
  }
}
