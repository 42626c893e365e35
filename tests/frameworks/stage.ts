// A PostgreSQL from `hookpost dev`, and copies of the examples with a database each.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cp, mkdir, mkdtemp, readFile, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import { promisify } from "node:util";

import pg from "pg";

const root = resolve(import.meta.dirname, "../..");
const examples = join(root, "examples/frameworks");
const binary = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/hookpost");
const dump = join(root, "tests/formats/1/dump.sql");
const { PATH, HOME, HOOKPOST_PG_BIN } = process.env;

export interface Finished {
  code: number | null;
  output: string;
}

export interface Project {
  directory: string;
  /** Runs a shell command in the project, and gives its exit code and both of its outputs. */
  attempt(command: string): Promise<Finished>;
  /** The same for a command that must succeed. */
  run(command: string): Promise<string>;
  /** Runs SQL as the database's owner, and gives its rows. */
  sql(query: string, values?: unknown[]): Promise<Record<string, unknown>[]>;
  /** Names the functions that are not, to the letter, those that `hookpost migrate` installs. */
  alteredFunctions(): Promise<unknown[]>;
  /** Puts the dump of an earlier release in the place of Hookpost's schemas. */
  restoreEarlierRelease(): Promise<void>;
}

const scratch = await mkdtemp(join(tmpdir(), "hookpost-frameworks-"));
const dev = spawn(binary, ["dev"], {
  cwd: scratch,
  env: { PATH, HOOKPOST_PG_BIN },
  stdio: ["ignore", "pipe", "inherit"],
});
const ended = once(dev, "close");
process.on("exit", () => dev.kill());
after(async () => {
  dev.kill();
  await ended;
  await rm(scratch, { recursive: true });
});

await new Promise<void>((ready, fail) => {
  let output = "";
  dev.stdout.on("data", (chunk: Buffer) => {
    output += chunk.toString();
    if (output.includes("Ctrl-C")) ready();
  });
  ended.then(() => fail(new Error(`hookpost dev has ended:\n${output}`)), fail);
});
const server = (await readFile(join(scratch, ".hookpost/database-url"), "utf8")).trim();

/** On a new connection each time, since some reset commands drop the database. */
async function query(url: string, sql: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Record<string, unknown>>(sql, values)).rows;
  } finally {
    await client.end();
  }
}

// The dump grants rights to these.
for (const part of ["app", "worker", "portal", "reader"]) {
  await query(server, `create role test_${part}`);
}

/** Its owner is no superuser, but may create test and shadow databases. */
async function createDatabase(name: string): Promise<string> {
  const url = new URL(server);
  url.username = url.pathname = name;
  url.password = randomUUID();
  url.search = "";
  await query(server, `create role ${name} login createdb password '${url.password}'`);
  await query(server, `create database ${name} owner ${name}`);
  return url.href;
}

const functionTexts = `
  select p.oid::regprocedure::text as name, pg_get_functiondef(p.oid) as text
  from pg_proc p
  where p.pronamespace::regnamespace::text in ('hookpost', 'hookpost_private') and p.prokind <> 'a'`;

async function functionsAt(url: string): Promise<Map<unknown, unknown>> {
  return new Map((await query(url, functionTexts)).map(({ name, text }) => [name, text]));
}

const reference = await createDatabase("reference");
await promisify(execFile)(binary, ["migrate", "--database-url", reference], { env: {} });
const installedDirectly = await functionsAt(reference);
assert.ok(installedDirectly.size > 0);

export async function openProject(name: string): Promise<Project> {
  const home = join(scratch, name);
  const [directory, bin] = [join(home, "project"), join(home, "bin")];
  await mkdir(bin, { recursive: true });
  await symlink(binary, join(bin, "hookpost"));
  await cp(join(examples, name), directory, {
    recursive: true,
    filter: (path) => basename(path) !== "generated",
  });
  await cp(join(examples, "package.json"), join(home, "package.json"));
  await symlink(join(examples, "node_modules"), join(home, "node_modules"));

  const url = await createDatabase(`${name}_app`);
  const python = join(root, ".tools/frameworks/bin");
  // Nothing else is inherited, so that no variable can lead a reset to another database.
  const env = {
    DATABASE_URL: url,
    HOME,
    PATH: [bin, python, HOOKPOST_PG_BIN, PATH].filter(Boolean).join(delimiter),
    // Prisma's telemetry and update check, and npm's.
    CHECKPOINT_DISABLE: "1",
    npm_config_update_notifier: "false",
    npm_config_offline: "true",
    // Debian's Go libraries.
    GO111MODULE: "off",
    GOPATH: "/usr/share/gocode",
    CGO_ENABLED: "0",
  };

  const project: Project = {
    directory,
    async attempt(command) {
      const shell = spawn("sh", ["-ec", `exec 2>&1\n${command}`], {
        cwd: directory,
        env,
        stdio: ["ignore", "pipe", "inherit"],
      });
      const [output] = await Promise.all([text(shell.stdout), once(shell, "close")]);
      return { code: shell.exitCode, output };
    },
    async run(command) {
      const { code, output } = await project.attempt(command);
      // An error can quote all of Hookpost's SQL.
      const excerpt =
        output.length > 4000 ? `${output.slice(0, 2000)}\n…\n${output.slice(-2000)}` : output;
      assert.equal(code, 0, `${command}\n${excerpt}`);
      return output;
    },
    sql: (sql, values) => query(url, sql, values),
    async alteredFunctions() {
      const installed = await functionsAt(url);
      return [...installedDirectly.keys()].filter(
        (name) => installed.get(name) !== installedDirectly.get(name),
      );
    },
    async restoreEarlierRelease() {
      await project.sql("drop schema hookpost, hookpost_private cascade");
      await project.run(`psql -Xq1 -v ON_ERROR_STOP=1 -f '${dump}' "$DATABASE_URL"`);
      // The dump's own application and event types, and a mail that `doctor` would report as unsent.
      await project.sql(
        "drop schema billing cascade; delete from hookpost_private.event_types; delete from hookpost_private.mails",
      );
    },
  };
  return project;
}
