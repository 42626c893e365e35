import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseEnv } from "node:util";

import { parse } from "yaml";

import { assertKnown, type Container, startContainer } from "./container.ts";
import { buildImage, type Image, runIn, skipOffLinux as skip } from "./image.ts";
import { guideBlock, matches, read, root, run, scratch, type Variables } from "./repository.ts";
import { withoutCompose } from "./repository.ts";
import {
  type Database,
  emitTo,
  eventually,
  startDatabase,
  startReceiver,
  status,
} from "./servers.ts";

interface Service {
  command: string[];
  environment: Variables;
  ports?: string[];
  expose?: string[];
  volumes?: string[];
  build?: { context: string; dockerfile: string };
}
type Services = Record<"postgres" | "migrate" | "setup" | "worker" | "portal", Service>;

const directory = scratch();
await run("sh", ["-ec", guideBlock(">.env")], { cwd: directory });
const dotEnv = join(directory, ".env");
const guideVariables = parseEnv(read(dotEnv)) as Variables;
const database = await startDatabase();

/** Fills in variables here, so that the services also run where Compose is not installed. */
function services(variables: Variables): Services {
  const fill = (_: string, name: string, kind: string, fallback: string) =>
    variables[name] ?? (kind === "-" ? fallback : assert.fail(`${name} is not set`));
  const filled = (_: unknown, value: unknown) =>
    typeof value === "string" ? value.replace(/\$\{(\w+):([-?])(.*?)\}/g, fill) : value;
  return parse(read("packaging/compose.yaml"), filled, { merge: true }).services;
}

const container = ({ command, environment, ports = [], expose = [] }: Service): Container => ({
  args: command,
  env: environment,
  ports: [...ports, ...expose].map((port) => Number(port.split(":").at(-1))),
});

/** Runs a service that is psql with a mounted file. */
async function runSetup({ command, volumes, environment }: Service): Promise<void> {
  const [program, ...args] = command;
  const [source, mounted] = volumes![0]!.split(":") as [string, string];
  await run(
    join(process.env.HOOKPOST_PG_BIN!, program!),
    args.map((arg) => arg.replace(mounted, source)),
    { cwd: join(root, "packaging"), env: environment },
  );
}

test(
  "Compose accepts the file, and reads it as these tests do",
  { skip: withoutCompose() },
  async () => {
    const args = ["--file=packaging/compose.yaml", "--env-file", dotEnv, "config", "--format=json"];
    const theirs: Services = JSON.parse(await run("docker-compose", args)).services;

    for (const [name, ours] of Object.entries(services(guideVariables))) {
      const { command, environment } = theirs[name as keyof Services];
      assert.deepEqual([command ?? undefined, environment], [ours.command, ours.environment]);
    }
    const { context, dockerfile } = theirs.worker.build!;
    assert.ok(existsSync(join(context, dockerfile)) && existsSync(join(context, "Cargo.toml")));
  },
);

test("the binary has every variable and port, and the file every variable of the guide", async () => {
  const { migrate, worker, portal } = services(guideVariables);

  for (const service of [migrate, worker, portal]) await assertKnown(container(service));
  for (const name of Object.keys(guideVariables)) {
    assert.ok(read("packaging/compose.yaml").includes(`\${${name}:`), name);
  }
});

test("the services lead from an empty database to a delivery and a portal", { skip }, async (t) => {
  const image = await buildImage();
  const receiver = await startReceiver();
  const all = services({
    ...guideVariables,
    OWNER_PASSWORD: database.password,
    DATABASE_ADDRESS: database.address,
    PORTAL_PASSWORD: `it's "odd" /?#@%\\`,
  });

  // Every `up` runs these two again.
  for (const printed of [/^Installed/, /^(?!Installed)/]) {
    const migrate = await startContainer(image, container(all.migrate));
    assert.match(await migrate.finished(), printed);
    await runSetup(all.setup);
  }
  const worker = await startContainer(image, container(all.worker));
  t.after(worker.stop);
  const portal = await startContainer(image, container(all.portal));
  t.after(portal.stop);
  await emitTo(database, receiver.url);

  const headers = await worker.during(eventually(() => receiver.requests[0]));
  assert.match(Object.keys(headers).join(), /acme/);
  await portal.during(eventually(async () => (await status(portal.url(8080, "/readyz"))) === 200));
  const [row] = await database.sql("select hookpost.portal_link('acme') as link");
  const link = new URL(row!.link);
  assert.equal(link.origin, guideVariables.PORTAL_URL);
  assert.equal(await status(portal.url(8080, link.pathname)), 200);
  assert.equal(await status(portal.url(9465, "/metrics")), 200);
  assert.equal(await status(worker.url(9464, "/metrics")), 200);
  const doctor = runIn(image, ["doctor"], all.worker.environment);
  assert.match(await doctor.finished(), /No problem found/);
  const stranger = runIn(image, ["doctor"], { ...all.worker.environment, PGPASSWORD: "wrong" });
  await assert.rejects(stranger.finished(), /password authentication failed/);
});

/** A service as Compose prints it. */
interface Resolved extends Omit<Service, "ports" | "volumes"> {
  ports?: { target: number; published: string }[];
  volumes?: { source: string; target: string }[];
  depends_on?: Record<string, { condition: string }>;
}
type Project = Record<string, Resolved>;

/** What Compose makes of the guide's `.env` and these variables. It alone can lay one file over another. */
async function resolve(setUp: "plain" | "outbox", variables: Variables = {}): Promise<Project> {
  const cwd = scratch();
  cpSync(join(root, "packaging"), cwd, { recursive: true });
  cpSync(dotEnv, join(cwd, ".env"));
  if (setUp === "outbox") await run("sh", ["-ec", guideBlock("COMPOSE_FILE")], { cwd });
  const options = { cwd, env: variables };
  return JSON.parse(await run("docker-compose", ["config", "--format=json"], options)).services;
}

const asWritten = ({ ports = [], volumes = [], ...rest }: Resolved): Service => ({
  ...rest,
  ports: ports.map(({ target }) => String(target)),
  volumes: volumes.map(({ source, target }) => `${source}:${target}`),
});

/** Runs each service that must have ended before this one starts, in their order. */
async function runBefore(name: string, project: Project, image: Image): Promise<void> {
  for (const [earlier, { condition }] of Object.entries(project[name]!.depends_on ?? {})) {
    if (condition !== "service_completed_successfully") continue;
    await runBefore(earlier, project, image);
    const service = asWritten(project[earlier]!);
    if (service.command[0] === "psql") await runSetup(service);
    else await (await startContainer(image, container(service))).finished();
  }
}

/** A new server in the place of each PostgreSQL service. Both have the password of `.env`. */
async function startServers(): Promise<{ app: Database; own: Database; password: string }> {
  const app = await startDatabase();
  return { app, own: await startDatabase(app.password), password: app.password };
}

test(
  "with an outbox, each service names the right server",
  { skip: withoutCompose() },
  async () => {
    const [plain, project] = [await resolve("plain"), await resolve("outbox")];
    const [app, own] = [project.postgres!, project["hookpost-postgres"]!];
    const addresses = (name: string): string[] =>
      matches(JSON.stringify(project[name]), /postgres:\/\/\w+@([^"]+)/g);
    const appAddress = `postgres/${app.environment.POSTGRES_DB}`;
    const ownAddress = `hookpost-postgres/${own.environment.POSTGRES_DB}`;

    assert.deepEqual(app, plain.postgres);
    assert.deepEqual(asWritten(own).volumes, [`own-postgres:${app.volumes![0]!.target}`]);
    assert.deepEqual(
      own.ports!.map(({ published }) => published),
      ["5433"],
    );
    for (const name of ["migrate-outbox", "setup-outbox"])
      assert.deepEqual(addresses(name), [appAddress]);
    for (const name of ["migrate", "setup", "portal"])
      assert.deepEqual(addresses(name), [ownAddress]);
    assert.deepEqual(addresses("worker"), [ownAddress, appAddress]);
    for (const name of ["migrate-outbox", "worker"])
      await assertKnown(container(asWritten(project[name]!)));
  },
);

const withBoth = { skip: skip || withoutCompose() };

test(
  "with an outbox, an event goes from the application's server to a delivery",
  withBoth,
  async (t) => {
    const [image, receiver] = [await buildImage(), await startReceiver()];
    const { app, own, password } = await startServers();
    const project = await resolve("outbox", {
      OWNER_PASSWORD: password,
      OUTBOX_ADDRESS: app.address,
      DATABASE_ADDRESS: own.address,
      WORKER_PASSWORD: `it's "odd" /?#@%\\`,
    });

    // Every `up` runs them again.
    for (const name of ["worker", "portal"]) await runBefore(name, project, image);
    const worker = await startContainer(image, container(asWritten(project.worker!)));
    t.after(worker.stop);
    const portal = await startContainer(image, container(asWritten(project.portal!)));
    t.after(portal.stop);
    await emitTo(own, receiver.url, app);

    await worker.during(eventually(() => receiver.requests[0]));
    assert.equal((await own.sql("select from hookpost.events")).length, 1);
    assert.deepEqual(await app.sql("table hookpost.settings"), [{ environment: "production" }]);
    await portal.during(
      eventually(async () => (await status(portal.url(8080, "/readyz"))) === 200),
    );
    const doctor = runIn(image, ["doctor"], project.worker!.environment);
    assert.match(await doctor.finished(), /outbox is up to date.*No problem found/s);
    // Before its servers go, or it would wait for them to record its last attempt.
    await worker.stop();
  },
);

test("neither set-up starts on the other's data", withBoth, async () => {
  const image = await buildImage();
  const { app, own, password } = await startServers();
  const plain = await resolve("plain", { OWNER_PASSWORD: password, DATABASE_ADDRESS: app.address });
  const withOutbox = await resolve("outbox", {
    OWNER_PASSWORD: password,
    OUTBOX_ADDRESS: app.address,
    DATABASE_ADDRESS: own.address,
  });

  await runBefore("worker", plain, image);
  for (const name of ["worker", "portal"]) {
    await assert.rejects(runBefore(name, withOutbox, image), /has a full installation/);
  }
  assert.deepEqual(await own.sql("select from pg_namespace where nspname = 'hookpost'"), []);

  await app.sql("drop schema hookpost, hookpost_private cascade");
  await runBefore("worker", withOutbox, image);
  await assert.rejects(runBefore("worker", plain, image), /has an outbox/);
});
