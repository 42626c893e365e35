// The tarball, installed outside the checkout, where there is no OpenTelemetry.

import assert from "node:assert/strict";
import { readFile, symlink } from "node:fs/promises";
import { basename, join } from "node:path";
import { after, before, describe, test } from "node:test";

import { build } from "esbuild";

import { installPackage, root } from "../../verifier-wasm/tests/node/installed.ts";
import { eventsOf, newAccount, rows, url } from "./stage.ts";

const program = `
  const events = defineEvents({ "invoice.paid": z.object({ id: z.number() }) });
  const client = new pg.Client(process.argv[2]);
  client.connect().then(async () => {
    await client.query("begin");
    const emit = (data) => events.emit(client, process.argv[3], "invoice.paid", data);
    const error = await emit({}).catch((error) => error);
    console.log(error instanceof EmitError && error.code, await emit({ id: 42 }));
    await client.query("commit");
    await client.end();
  });`;

/** The code blocks of a page whose first line names a file. */
async function filesOf(page) {
  const text = await readFile(join(root, page), "utf8");
  const files = [...text.matchAll(/^```ts\n\/\/ (\w+\.ts)\n(.*?)^```/gms)];
  assert.equal(files.length, text.match(/^```ts$/gm).length, `a block of ${page} has no name`);
  return files.map(([, name, source]) => [name, source]);
}

describe("the installed package", { concurrency: true }, () => {
  let app, manual;
  before(async () => {
    app = await installPackage();
    const own = ["valibot", "@valibot"].map((name) => `tests/emit/node_modules/${name}`);
    for (const path of [...["pg", "zod", "@types"].map((name) => `node_modules/${name}`), ...own]) {
      await symlink(join(root, path), join(app.directory, "node_modules", basename(path)));
    }
    await app.write("package.json", '{ "type": "module" }');
    await app.write(
      "imports.mjs",
      `import { defineEvents, EmitError } from "hookpost/emit";
       import pg from "pg"; import { z } from "zod"; ${program}`,
    );
    await app.write(
      "requires.cjs",
      `const { defineEvents, EmitError } = require("hookpost/emit");
       const pg = require("pg"), { z } = require("zod"); ${program}`,
    );
    manual = [
      ...(await filesOf("docs/guides/typescript.md")),
      ...(await filesOf("verifier-wasm/README.md")),
    ];
    for (const [name, source] of manual) await app.write(name, source);
  });
  after(() => app.remove());

  const tsc = (flags, ...files) =>
    app.run(
      join(root, "node_modules/.bin/tsc"),
      ...`--strict --noEmit --target es2022 --lib es2022 ${flags}`.split(" "),
      ...files,
    );

  for (const file of ["imports.mjs", "requires.cjs"]) {
    test(`${file} emits`, async () => {
      const account = await newAccount();

      const printed = await app.run("node", file, url, account);

      const [event] = await eventsOf(account, "id, data");
      assert.deepEqual([printed, event.data], [`schema_mismatch ${event.id}\n`, { id: 42 }]);
    });
  }

  test("an error from the required copy is an instance of the imported class", async () => {
    await app.write(
      "both.mjs",
      `import { createRequire } from "node:module";
       import { EmitError } from "hookpost/emit";
       try { createRequire(import.meta.url)("hookpost/emit").defineEvents(); }
       catch (error) { console.log(error instanceof EmitError, new Error() instanceof EmitError); }`,
    );
    assert.equal(await app.run("node", "both.mjs"), "true false\n");
  });

  test("the verifier loads none of emit, and emit no WebAssembly and no other package", async () => {
    for (const [entry, own, foreign] of [
      ["hookpost", /WebAssembly/, /hookpost\.emit|EmitError/],
      ["hookpost/emit", /hookpost\.emit/, /WebAssembly|wasm/],
    ]) {
      for (const contents of [`export * from "${entry}"`, `exports.a = require("${entry}")`]) {
        const stdin = { contents, resolveDir: app.directory };
        const bundle = await build({ stdin, bundle: true, write: false, metafile: true });

        assert.deepEqual(bundle.warnings, []);
        assert.equal(Object.keys(bundle.metafile.inputs).length, 2);
        assert.match(bundle.outputFiles[0].text, own);
        assert.doesNotMatch(bundle.outputFiles[0].text, foreign);
      }
    }
  });

  test("its declarations stand alone, for import, require and the old resolution", async () => {
    const source = `
      import { defineEvents, type Schema, type Transaction } from "hookpost/emit";
      declare const schema: Schema, tx: Transaction;
      export const events = defineEvents({ a: schema });
      export const id: Promise<string> = events.emit(tx, "acme", "a", {});
      // @ts-expect-error: no such event
      events.emit(tx, "acme", "b", {});`;
    for (const name of ["alone.mts", "alone.cts"]) await app.write(name, source);

    assert.equal(await tsc("--module node16 --declaration", "alone.mts", "alone.cts"), "");
    const old = "--module commonjs --moduleResolution node10 --ignoreDeprecations 6.0";
    assert.equal(await tsc(old, "alone.cts"), "");
  });

  test("tsc takes the manual and each driver's transaction, and no wrong name or payload", async () => {
    const flags = "--module nodenext --types node --skipLibCheck --allowImportingTsExtensions";
    const files = [join(root, "tests/emit/typed.ts"), ...manual.map(([name]) => name)];

    assert.equal(await tsc(flags, ...files), "");
  });

  test("the manual's code runs", async () => {
    const [account, other] = [await newAccount(), await newAccount()];
    await rows("insert into invoices values (42, $1), (43, $2)", account, other);
    await app.write(
      "main.ts",
      `import { pool } from "./db.ts";
       import { markPaid } from "./invoices.ts";
       import { events, markVoided } from "./versions.ts";
       import { events as valibot } from "./valibot.ts";
       import { announce } from "./announce.ts";
       await markPaid(42);
       await events.declare(pool);
       await valibot.declare(pool);
       const client = await pool.connect();
       await client.query("begin");
       await markVoided(client, "${account}", 42);
       await announce(client, "${other}", 43);
       await client.query("commit");
       client.release();
       await pool.end();`,
    );

    await app.run("env", `DATABASE_URL=${url}`, join(root, "node_modules/.bin/tsx"), "main.ts");

    const [paid, voided] = await eventsOf(account, "id, data, version, other_versions");
    assert.deepEqual([paid.id, paid.data.id], ["invoice-42-paid", 42]);
    assert.deepEqual([voided.version, voided.other_versions], ["2", { 1: { id: 42 } }]);
    assert.deepEqual(await eventsOf(other), [{ event: "invoice.paid", data: { id: 43 } }]);
    const sql = "select from hookpost.event_types where event like 'invoice.%'";
    assert.equal((await rows(sql)).length, 5);
  });
});
