import { checkedFields, checkedId, checkedKey, checkedTime, checkedUrl } from "./arguments.ts";
import { declarationsOf } from "./declarations.ts";
import { readDefinitions, type EventType, type Version } from "./definitions.ts";
import { connectionOf, selectValue, transactionOf } from "./drivers.ts";
import { EmitError, pathTo, shown } from "./errors.ts";
import { toJson, type Room } from "./json.ts";
import { traceparentFor } from "./trace.ts";
import type { EventDefinition, Events, WithExamples } from "./types.ts";
import { validated } from "./validate.ts";

// Every parameter is text: a driver that sees jsonb may encode the JSON a second time.
const EMIT = `select hookpost.emit(
  $1::text, $2::text, $3::text::jsonb, event_id => $4::text, occurred_at => $5::text::timestamptz,
  version => $6::text, resource_url => $7::text, other_versions => $8::text::jsonb,
  ordering_key => $9::text, traceparent => $10::text
) as id`;

const DECLARE = `select count(*) filter (
  where hookpost.declare_event_type(d.event, d.description, d.schema::jsonb, d.example::jsonb, d.version)
)::text as changes
from json_to_recordset($1::text::json) d (event text, version text, description text, schema text, example text)`;

const MAX_DATA_BYTES = 1024 * 1024;

const OPTIONS = [
  "eventId",
  "occurredAt",
  "resourceUrl",
  "orderingKey",
  "otherVersions",
  "traceparent",
];

/** Takes a Standard Schema for each event type, bare or with details for the event reference. */
export function defineEvents<Definitions extends Record<string, EventDefinition>>(
  definitions: Definitions & WithExamples<Definitions>,
): Events<Definitions> {
  const types = readDefinitions(definitions);
  return {
    async emit(tx, account, name, data, given) {
      const transaction = transactionOf(tx);
      const type = types.get(name);
      if (!type) throw new EmitError("unknown_event", `type: ${shown(name)} is not defined`);

      const options = checkedFields("options", given ?? {}, OPTIONS);
      const option = (key: string, check: typeof checkedKey): string | null =>
        options[key] == null ? null : check(key, options[key]);
      const eventId = option("eventId", checkedId);
      const room: Room = {
        bytes: MAX_DATA_BYTES,
        refusal:
          "takes the event over its limit of 1 MiB as sent. Send the record's id and a resourceUrl",
      };

      const checkedAccount = checkedId("account", account);

      // Nothing is awaited on the way to the SQL. A rollback could get ahead of it, and the event
      // would then commit by itself.
      const documents: [version: string, json: string][] = [];
      for (const { argument, version, value } of payloads(type, data, options.otherVersions)) {
        const output = validated(argument, version.schema, value);
        if (output instanceof Promise) await output;
        documents.push([JSON.stringify(version.name), toJson(argument, output, room)]);
      }
      const [main, ...others] = documents;

      const id = await selectValue(transaction, EMIT, [
        checkedAccount,
        name,
        main?.[1] ?? null,
        eventId,
        option("occurredAt", checkedTime),
        type.main.name,
        option("resourceUrl", checkedUrl),
        others.length > 0 ? `{${others.map((member) => member.join(":")).join(",")}}` : null,
        option("orderingKey", checkedKey),
        traceparentFor(options.traceparent),
      ]);
      // A plugin may have parsed an id that looks like JSON or a date.
      return eventId ?? id;
    },

    async declare(db) {
      const connection = connectionOf(db);
      const declarations = JSON.stringify(await declarationsOf(types));
      return (await selectValue(connection, DECLARE, [declarations])) !== "0";
    },
  };
}

interface Payload {
  argument: string;
  version: Version;
  value: unknown;
}

/** The data of the main version, and then of each other one that is given. */
function payloads(type: EventType, data: unknown, otherVersions: unknown): Payload[] {
  const names = type.others.map(({ name }) => name);
  const given = new Map(Object.entries(checkedFields("otherVersions", otherVersions ?? {}, names)));
  const others = type.others.map((version) => ({
    argument: pathTo("otherVersions", [version.name]),
    version,
    value: given.get(version.name),
  }));
  const main = { argument: "data", version: type.main, value: data };
  return [main, ...others.filter(({ value }) => value !== undefined)];
}
