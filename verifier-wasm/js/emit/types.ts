import type { Database, Transaction } from "./drivers.ts";

export interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export type Verdict =
  { readonly value: unknown; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** The part of a Standard Schema that Hookpost uses. Zod, Valibot and ArkType all have it. */
export interface Schema {
  readonly "~standard": {
    readonly vendor: string;
    readonly validate: (value: unknown) => Verdict | Promise<Verdict>;
    readonly types?: { readonly input: unknown } | undefined;
  };
}

/** One version of an event's data, with what the event reference says of it. */
export interface VersionDetails {
  schema: Schema;
  /** Up to 10,000 characters of Markdown. */
  description?: string;
  /** Data as `emit` takes it, up to 64 KiB as sent. */
  example?: unknown;
  /** Declared in place of the JSON Schema that `schema` gives. With null, none is declared. */
  jsonSchema?: object | boolean | null;
}

export interface EventDetails extends VersionDetails {
  /** The version that `schema` describes. The default is "1". */
  version?: string;
  /** The versions that a webhook can ask for instead. */
  otherVersions?: Record<string, Schema | VersionDetails>;
}

export type EventDefinition = Schema | EventDetails;

// Indexing the schema in place of `infer` sends tsc in circles through ArkType's `this` types.
export type InputOf<Given> = Given extends {
  "~standard": { types?: { input: infer Input } | undefined };
}
  ? Input
  : unknown;

/** What a definition's schema takes. */
export type DataOf<Definition> = Definition extends { schema: infer Given; "~standard"?: undefined }
  ? InputOf<Given>
  : InputOf<Definition>;

export type OtherVersionsOf<Definition> = Definition extends { otherVersions: infer Versions }
  ? { [Version in keyof Versions]?: DataOf<Versions[Version]> }
  : never;

/** Holds each example to its own schema. */
export type WithExamples<Definitions> = {
  [Name in keyof Definitions]: Definitions[Name] extends Schema
    ? unknown
    : {
        example?: DataOf<Definitions[Name]>;
        otherVersions?: Definitions[Name] extends { otherVersions: infer Versions }
          ? WithExamples<Versions>
          : unknown;
      };
};

export interface EmitOptions<OtherVersions = never> {
  /** Names the change. If the account already has an event with this id, nothing is emitted. */
  eventId?: string | null | undefined;
  /** The default is now, by the database's clock. */
  occurredAt?: Date | null | undefined;
  /** Where the receiver can fetch the record. */
  resourceUrl?: string | null | undefined;
  /** An ordered webhook gets the events of one key in order. */
  orderingKey?: string | null | undefined;
  /** The data in the type's other versions. A webhook whose version is missing gets `data`. */
  otherVersions?: OtherVersions | null | undefined;
  /** A W3C trace context, or null for none. The default is the active OpenTelemetry span. */
  traceparent?: string | null | undefined;
}

export interface Events<Definitions> {
  /**
   * Emits an event in `tx`, and returns its id. What is sent is the schema's output for `data`.
   * @throws {EmitError} before any SQL, so `tx` stays usable.
   */
  emit<Type extends keyof Definitions & string>(
    tx: Transaction,
    account: string,
    type: Type,
    data: DataOf<Definitions[Type]>,
    options?: EmitOptions<OtherVersionsOf<Definitions[Type]>>,
  ): Promise<string>;

  /**
   * Puts every type and version into the event reference, and returns whether that changed it.
   * It is one statement, so it needs no transaction.
   */
  declare(db: Transaction | Database): Promise<boolean>;
}
