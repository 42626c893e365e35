import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { slug } from "github-slugger";
import { parse, stringify } from "yaml";

import { binary, matches, read, root, run, scratch, type Variables } from "./repository.ts";
import { emitTo, eventually, freePort, start, startDatabase } from "./servers.ts";
import { startReceiver, status } from "./servers.ts";

type Rule = { alert: string; expr: string; annotations: Variables };
type Panel = { title: string; targets?: { expr: string }[] };
type Sample = { metric: Variables; value: [number, string] };

const rulesFile = join(root, "packaging/monitoring/alerts.yaml");
const rules: Rule[] = parse(read(rulesFile)).groups[0].rules;
const dashboard = JSON.parse(read("packaging/monitoring/dashboard.json"));

const running: { stop(): Promise<unknown> }[] = [];
after(() => Promise.all(running.map((process) => process.stop())));

const database = await startDatabase();
const env = { DATABASE_URL: database.url("app_owner") };
await run(binary, ["migrate"], { env: { HOOKPOST_DATABASE_URL: env.DATABASE_URL } });
await database.sql("create database shop");
const outbox = env.DATABASE_URL.replace(/app$/, "shop");
await run(binary, ["migrate", "--outbox"], { env: { HOOKPOST_DATABASE_URL: outbox } });
const address = async () => `127.0.0.1:${await freePort()}`;
const [workers, portals] = [await address(), await address()];
const [portal, prometheus] = [await address(), await address()];
const cwd = scratch();
const configuration = {
  global: { scrape_interval: "500ms", evaluation_interval: "500ms" },
  rule_files: [rulesFile],
  scrape_configs: Object.entries({ workers, portals }).map(([job_name, target]) => ({
    job_name,
    static_configs: [{ targets: [target] }],
  })),
};
writeFileSync(join(cwd, "prometheus.yml"), stringify(configuration));
const server = start(
  "prometheus",
  [
    "--config.file=prometheus.yml",
    "--storage.tsdb.path=data",
    `--web.listen-address=${prometheus}`,
  ],
  { cwd },
);
running.push(
  server,
  start(binary, ["worker", "--metrics-listen", workers, "--outbox-url", outbox], { env }),
  start(binary, ["portal", "--listen", portal, "--metrics-listen", portals], { env }),
);
await server.waitFor(/ready to receive web requests/);

async function ask<T>(path: string, parameters: Variables = {}): Promise<T> {
  const url = `http://${prometheus}/api/v1/${path}?${new URLSearchParams(parameters)}`;
  const answer = await (await fetch(url)).json();
  assert.equal(answer.status, "success", `${JSON.stringify(parameters)}: ${answer.error}`);
  return answer.data;
}

const query = async (query: string): Promise<Sample[]> =>
  (await ask<{ result: Sample[] }>("query", { query })).result;

// Rates need counters that rise between two scrapes.
const receiver = await startReceiver();
const [link] = await database.sql("select hookpost.portal_link('acme') as url");
await eventually(async () => {
  await emitTo(database, receiver.url);
  await status(`http://${portal}${new URL(link!.url, "http://portal").pathname}`);
  const rises = (counter: string) => `sum(rate(hookpost_${counter}_total[5m])) > 0`;
  return (await query(`${rises("attempts")} and ${rises("portal_requests")}`)).length;
});
// An outbox has no gauges before a worker's first report.
await eventually(async () => (await query("hookpost_outbox_away == 0")).length);

test("promtool accepts the rules, and each alert both fires and keeps quiet in its tests", async () => {
  const cases = "tests/packaging/alerts.test.yaml";
  await run("promtool", ["check", "rules", rulesFile]);
  await run("promtool", ["test", "rules", cases]);

  const expectations: { alertname: string; exp_alerts?: unknown[] }[] = parse(
    read(cases),
  ).tests.flatMap((test: { alert_rule_test: unknown[] }) => test.alert_rule_test);
  for (const { alert } of rules) {
    const own = expectations.filter(({ alertname }) => alertname === alert);
    assert.equal(new Set(own.map(({ exp_alerts }) => !exp_alerts)).size, 2, alert);
  }
});

test("each alert links to a heading of the troubleshooting guide", () => {
  const page = "docs/guides/troubleshooting.md";
  const links = matches(read(page), /^## (.*)/gm).map((heading) => `${page}#${slug(heading)}`);

  for (const { alert, annotations } of rules) {
    assert.ok(links.includes(annotations.runbook_url!), alert);
  }
});

test("the alerts read only metrics that a worker or the portal has", async () => {
  const exported = await ask<string[]>("label/__name__/values");

  for (const { expr } of rules) {
    for (const name of matches(expr, /(hookpost_\w+)/g)) assert.ok(exported.includes(name), name);
  }
});

test("the operations guide names every metric", async () => {
  const guide = read("docs/guides/operations.md");
  const exported = await ask<string[]>("label/__name__/values");

  for (const name of matches(exported.join(), /hookpost_(\w+?)(?:_bucket|_count|_sum)?\b/g)) {
    assert.match(guide, new RegExp(`\`(hookpost_)?${name}\``));
  }
});

test("every query of the dashboard gives numbers", async () => {
  const variables: Variables = { __rate_interval: "5m" };
  for (const { name, type, query } of dashboard.templating.list) {
    if (type !== "query") continue;
    const [, metric, label] = /^label_values\((\w+), (\w+)\)$/.exec(query)!;
    const values = await ask<string[]>(`label/${label}/values`, { "match[]": metric! });
    assert.deepEqual(values, [name]);
    variables[name] = values[0]!;
  }
  const targets = (dashboard.panels as Panel[]).flatMap(({ targets = [] }) => targets);
  assert.ok(targets.length > 0);

  for (const { expr } of targets) {
    const samples = await query(expr.replace(/\$(\w+)/g, (_, name) => variables[name]!));
    assert.ok(samples.length > 0 && samples.every(({ value }) => isFinite(+value[1])), expr);
  }
});

test("no alert is on its way while all is well, and holding sending starts one", async () => {
  const alerts = async () => (await query("ALERTS")).map(({ metric }) => metric.alertname);
  await eventually(async () => (await alerts()).length === 0);

  await database.sql("update hookpost.settings set hold_sending = true");

  await eventually(async () => (await alerts()).length > 0);
  assert.deepEqual(await alerts(), ["HookpostSendingHeld"]);
});
