import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { parse, parseAllDocuments } from "yaml";

import { assertKnown, type Container, type Started, startContainer } from "./container.ts";
import { buildImage, skipOffLinux as skip } from "./image.ts";
import {
  guideBlock,
  matches,
  read,
  root,
  run,
  type Variables,
  withoutKustomize,
} from "./repository.ts";
import {
  type Database,
  emitTo,
  eventually,
  startDatabase,
  startReceiver,
  status,
} from "./servers.ts";

type Probe = { httpGet: { path: string; port: string } };
type SecretKey = { name: string; key: string; optional?: boolean };
interface PodContainer {
  image: string;
  args: string[];
  env: { name: string; value?: string; valueFrom?: { secretKeyRef: SecretKey } }[];
  ports?: { name: string; containerPort: number }[];
  livenessProbe: Probe;
  readinessProbe: Probe;
}
interface Pod {
  metadata: { labels: Variables; annotations: Variables };
  spec: { containers: [PodContainer]; terminationGracePeriodSeconds: number };
}

const directory = join(root, "packaging/kubernetes");
const kustomization = parse(read(join(directory, "kustomization.yaml")));
const files: string[] = kustomization.resources;
const objects = files.flatMap((file) =>
  parseAllDocuments(read(join(directory, file))).map((document) => document.toJS()),
);
const pod = (name: string): Pod =>
  objects.find((o) => o.metadata.name === `hookpost-${name}` && o.spec.template).spec.template;
const [job, worker, portal] = [pod("migrate"), pod("worker"), pod("portal")];
const overlay = join(root, "packaging/kubernetes-outbox");
const inOverlay = (file: string): Pod => parse(read(join(overlay, file))).spec.template;
const outboxJob = inOverlay("migrate.yaml");
// Patched here, so that the pods also run where kustomize is not installed.
const outboxWorker = structuredClone(worker);
outboxWorker.spec.containers[0].env.unshift(...inOverlay("worker.yaml").spec.containers[0].env);
const database = await startDatabase();
const encryptionKey = randomBytes(32).toString("base64");

/** By the name of a Secret, the databases that its URLs name. */
type Databases = Record<string, Database[]>;

/** With the Secrets that the guide creates, less what is optional. */
function container(
  { spec: { containers } }: Pod,
  databases: Databases = { hookpost: [database] },
): Container {
  const [{ args, env, ports = [] }] = containers;
  const fromSecret = ({ name, key, optional }: SecretKey) => {
    const command = guideBlock(`create secret generic ${name} `);
    assert.ok(command.includes(`\n${key}=`), `the guide lacks ${key}`);
    if (key === "encryption-key") return encryptionKey;
    const [role] = matches(command, new RegExp(`^${key}=postgres://(\\w+)`, "gm"));
    return optional ? "" : databases[name]!.map(({ url }) => url(role!)).join();
  };
  const values = env.map((v) => [v.name, v.value ?? fromSecret(v.valueFrom!.secretKeyRef)]);
  return { args, env: Object.fromEntries(values), ports: ports.map((p) => p.containerPort) };
}

function portOf({ spec }: Pod, name: string): number {
  const port = spec.containers[0].ports?.find((port) => port.name === name);
  return port?.containerPort ?? assert.fail(`no port is named ${name}`);
}

function probe(pod: Pod, started: Started, kind: "livenessProbe" | "readinessProbe") {
  const { path, port } = pod.spec.containers[0][kind].httpGet;
  return status(started.url(portOf(pod, port), path));
}

for (const version of ["1.30", "1.37"]) {
  test(`every object fits the schemas of Kubernetes ${version}`, async () => {
    const args = [
      "--strict",
      "--kubernetes-version",
      version,
      ...files,
      join(overlay, "migrate.yaml"),
    ];
    const report = await run("kubernetes-validate", args, { cwd: directory });

    // An unknown kind gets only a warning.
    assert.equal(matches(report, /(passed for resource)/g).length, objects.length + 1, report);
  });
}

test("the kustomization has every file, and replaces every image", () => {
  assert.deepEqual([...files, "kustomization.yaml"].sort(), readdirSync(directory).sort());
  for (const { spec } of [job, worker, portal]) {
    assert.equal(spec.containers[0].image, kustomization.images[0].name);
  }
});

test("each selector takes the pods of its name", () => {
  for (const { kind, metadata, spec } of objects.filter(({ kind }) => kind !== "Job")) {
    const { labels } = pod(metadata.name.replace("hookpost-", "")).metadata;
    assert.deepEqual(
      spec.selector.matchLabels ?? spec.selector,
      labels,
      `${kind} ${metadata.name}`,
    );
  }
});

test("the binary has every variable and port", async () => {
  for (const pod of [job, worker, portal]) await assertKnown(container(pod));
  for (const pod of [outboxJob, outboxWorker]) {
    await assertKnown(container(pod, { hookpost: [database], "hookpost-outbox": [database] }));
  }
});

test("pods live without a schema, and get ready and work with one", { skip }, async (t) => {
  const image = await buildImage();
  const receiver = await startReceiver();
  for (const role of ["my_app", "hookpost_worker", "hookpost_portal"]) {
    await database.sql(`create role ${role} login password '${database.password}'`);
  }
  const start = async (pod: Pod) => {
    const started = await startContainer(image, container(pod));
    t.after(started.stop);
    await started.during(eventually(() => probe(pod, started, "livenessProbe")));
    return started;
  };

  for (const pod of [worker, portal]) {
    const early = await start(pod);
    assert.equal(await probe(pod, early, "livenessProbe"), 200);
    assert.ok((await probe(pod, early, "readinessProbe")) >= 500);
    await early.stop();
  }
  assert.match(await (await startContainer(image, container(job))).finished(), /^Installed/);
  await database.sql(guideBlock("grant_access"));
  await emitTo(database, receiver.url);

  for (const pod of [worker, portal]) {
    const started = await start(pod);
    const isReady = async () => (await probe(pod, started, "readinessProbe")) === 200;
    await started.during(eventually(isReady));
    const scraped = Number(pod.metadata.annotations["prometheus.io/port"]);
    assert.equal(await status(started.url(scraped, "/metrics")), 200);
    if (pod !== portal) continue;
    const [{ targetPort }] = objects.find(({ kind }) => kind === "Service").spec.ports;
    const [row] = await database.sql("select hookpost.portal_link('acme') as link");
    const page = started.url(portOf(portal, targetPort), new URL(row!.link).pathname);
    assert.equal(await status(page), 200);
  }
  await eventually(() => receiver.requests.length === 1);
  const [settings] = await database.sql(
    "select extract(epoch from request_timeout)::integer as timeout from hookpost.settings",
  );
  assert.ok(worker.spec.terminationGracePeriodSeconds >= settings!.timeout + 30);
});

test("the outbox's Job is as confined as the other", () => {
  const [{ args, env }] = job.spec.containers;
  const containers = [{ ...outboxJob.spec.containers[0], args, env }];

  assert.deepEqual({ ...outboxJob.spec, containers }, job.spec);
});

test("kustomize reads the overlay as these tests do", { skip: withoutKustomize() }, async () => {
  const built = parseAllDocuments(await run("kustomize", ["build", overlay])).map((d) => d.toJS());
  const [{ newName, newTag }] = kustomization.images;

  assert.equal(built.length, objects.length + 1);
  for (const ours of structuredClone([job, outboxJob, outboxWorker, portal])) {
    const name = ours.metadata.labels["app.kubernetes.io/name"];
    const theirs = built.find((o) => o.metadata.name === name && o.spec.template).spec.template;
    ours.spec.containers[0].image = `${newName}:${newTag}`;
    assert.deepEqual(theirs, ours);
  }
});

test("with the overlay, an event goes from each shard to a delivery", { skip }, async (t) => {
  const [image, receiver] = [await buildImage(), await startReceiver()];
  const [own, shards] = [await startDatabase(), [await startDatabase(), await startDatabase()]];
  const [grant] = matches(
    read("docs/guides/production.md"),
    /`(select hookpost.grant_access.*?)`/g,
  );
  const start = (pod: Pod, outboxes: Database[]): Promise<Started> =>
    startContainer(image, container(pod, { hookpost: [own], "hookpost-outbox": outboxes }));

  for (const role of ["my_app", "hookpost_worker", "hookpost_portal"]) {
    await own.sql(`create role ${role} login password '${own.password}'`);
  }
  await (await start(job, [])).finished();
  await own.sql(guideBlock("grant_access"));
  for (const shard of shards) {
    await shard.sql(`create role hookpost_worker login password '${shard.password}'`);
    assert.match(await (await start(outboxJob, [shard])).finished(), /^Installed the outbox/);
    await shard.sql(grant!);
    await emitTo(own, receiver.url, shard);
  }
  const started = await start(outboxWorker, shards);
  t.after(started.stop);

  await started.during(eventually(() => receiver.requests.length === shards.length));
  assert.equal((await own.sql("select from hookpost.events")).length, shards.length);
  // Before its servers go, or it would wait for them to record its last attempt.
  await started.stop();
});
