export type { Database, Transaction } from "./drivers.ts";
export { EmitError, type EmitErrorCode } from "./errors.ts";
export { defineEvents } from "./events.ts";
export type { EmitOptions, EventDefinition, Events, Schema, VersionDetails } from "./types.ts";
