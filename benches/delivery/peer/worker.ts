// The peer: a job queue with a hand-written sender. It signs, posts and logs each attempt, and
// keeps the webhooks in memory so that it never has to look one up.
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { Logger, run, type Task } from "graphile-worker";
import pg from "pg";
import { Agent } from "undici";

interface Webhook {
  id: string;
  url: string;
  secret: string;
}

interface Delivery {
  id: string;
  webhook: string;
  event: string;
  occurredAt: string;
  accountId: string;
  data: unknown;
}

const [connectionString = "", caFile = "", settings = "{}"] = process.argv.slice(2);
const worker = JSON.parse(settings) as GraphileConfig.WorkerOptions;
const pgPool = new pg.Pool({ connectionString, max: worker.maxPoolSize });
pgPool.on("error", console.error).on("connect", (client) => client.on("error", console.error));
const agent = new Agent({ connect: { ca: readFileSync(caFile) }, headersTimeout: 10_000 });
const { rows } = await pgPool.query<Webhook>("select id, url, secret from webhooks");
const webhooks = new Map(rows.map((row) => [row.id, { ...row, url: new URL(row.url) }]));

const deliver: Task = async (payload, { job }) => {
  const { webhook: webhookId, ...envelope } = payload as Delivery;
  const webhook = webhooks.get(webhookId);
  if (!webhook) return;
  const body = JSON.stringify({ ...envelope, version: "1" });
  const startedAt = new Date();
  const time = String(Math.floor(startedAt.getTime() / 1000));
  const signature = createHmac("sha256", webhook.secret).update(`${time}.${body}`).digest("hex");
  const response = await agent.request({
    origin: webhook.url.origin,
    path: webhook.url.pathname,
    method: "POST",
    headers: {
      "content-type": "application/json; charset=utf-8",
      "user-agent": "BeepClock-Webhooks/1.0",
      "x-beepclock-webhook-id": webhook.id,
      "x-beepclock-event": envelope.event,
      "x-beepclock-delivery": envelope.id,
      "x-beepclock-attempt": String(job.attempts),
      "x-beepclock-signature": `t=${time},v1=${signature}`,
    },
    body,
  });
  await response.body.dump();
  const duration = Date.now() - startedAt.getTime();
  await pgPool.query({
    name: "log",
    text: "insert into attempts values ($1, $2, $3, $4, $5, $6, $7)",
    values: [envelope.id, job.attempts, webhook.id, startedAt, duration, response.statusCode, body],
  });
  if (response.statusCode >= 300) throw new Error(`HTTP ${String(response.statusCode)}`);
};

await run({
  pgPool,
  taskList: { deliver },
  logger: new Logger(() => () => undefined),
  preset: { worker },
});
console.log("started");
