import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { parse, parseAllDocuments } from "yaml";

import { assertKnown, type Container, type Started, startContainer } from "./container.ts";
import { buildImage, skipOffLinux as skip } from "./image.ts";
import { guideBlock, matches, read, root, run, type Variables } from "./repository.ts";
import { emitTo, eventually, startDatabase, startReceiver, status } from "./servers.ts";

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
const database = await startDatabase();
const encryptionKey = randomBytes(32).toString("base64");

/** With the Secret that the guide creates, less what is optional. */
function container({ spec: { containers } }: Pod): Container {
  const [{ args, env, ports = [] }] = containers;
  const fromSecret = ({ name, key, optional }: SecretKey) => {
    const command = guideBlock(`create secret generic ${name} `);
    assert.ok(command.includes(`\n${key}=`), `the guide lacks ${key}`);
    if (key === "encryption-key") return encryptionKey;
    const [role] = matches(command, new RegExp(`^${key}=postgres://(\\w+)`, "gm"));
    return optional ? "" : database.url(role!);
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
    const args = ["--strict", "--kubernetes-version", version, ...files];
    const report = await run("kubernetes-validate", args, { cwd: directory });

    // An unknown kind gets only a warning.
    assert.equal(matches(report, /(passed for resource)/g).length, objects.length, report);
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
