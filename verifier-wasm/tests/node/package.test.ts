import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

import { body, envelope, secret, signed } from "./fixtures.ts";
import { installPackage, launchChromium, root, serveDirectory } from "./installed.ts";

const app = await installPackage();
const site = await serveDirectory(app.directory);
const browser = await launchChromium();
after(async () => {
  await browser.close();
  site.close();
  await app.remove();
});

const names = "{ verify, verifyRequest, VerificationError }";
const t = 1_800_000_000;

/** Prints what comes of a good request, a changed one and a Fetch request. */
const program = `
  const [body, headers, secret, options] = ${JSON.stringify([body, signed(body, t), secret, { receivedAt: t }])};
  let code;
  try {
    verify(body + " ", headers, secret, options);
  } catch (error) {
    code = error instanceof VerificationError && error.code;
  }
  const request = new Request("https://example.com/", { method: "POST", headers, body });
  verifyRequest(request, secret, options).then((fetched) =>
    console.log(JSON.stringify([verify(body, headers, secret, options), code, fetched])));
`;
const check = (output) =>
  assert.deepEqual(JSON.parse(output), [envelope, "signature_mismatch", envelope]);

await app.write("imports.mjs", `import ${names} from "hookpost"; ${program}`);
await app.write("requires.cjs", `const ${names} = require("hookpost"); ${program}`);

async function printedInChromium(name, script) {
  await app.write(
    name,
    `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${script}`,
  );
  const page = await browser.newPage();
  const printed = new Promise((resolve, reject) => {
    page.on("console", (message) => resolve(message.text())).on("pageerror", reject);
  });
  await page.goto(`${site.url}/${name}`);
  return printed;
}

test("Node imports it", async () => check(await app.run("node", "imports.mjs")));

test("Node requires it", async () => check(await app.run("node", "requires.cjs")));

test("Deno imports it, with no permissions", async () =>
  check(await app.run("deno", "run", "imports.mjs")));

test("a plain module script imports it", async () => {
  const source = `import ${names} from "./node_modules/hookpost/dist/index.js"; ${program}`;
  check(await printedInChromium("plain.html", `<script type="module">${source}</script>`));
});

test("a bundler takes it for the browser and for Node, with no configuration", async () => {
  const options = {
    absWorkingDir: app.directory,
    entryPoints: ["imports.mjs"],
    bundle: true,
    minify: true,
  };
  await build({ ...options, outfile: "browser.js" });
  await build({ ...options, outfile: "server.cjs", platform: "node" });

  check(await printedInChromium("bundled.html", `<script src="browser.js"></script>`));
  check(await app.run("node", "server.cjs"));
});

test("an error from the required copy is an instance of the imported class", async () => {
  await app.write(
    "both.mjs",
    `import { createRequire } from "node:module";
     import { VerificationError } from "hookpost";
     try { createRequire(import.meta.url)("hookpost").verify("", {}, ""); }
     catch (error) { console.log(error instanceof VerificationError, new Error() instanceof VerificationError); }`,
  );
  assert.equal(await app.run("node", "both.mjs"), "true false\n");
});

test("TypeScript finds its types from both kinds of module", async () => {
  const source = `
    import type { IncomingMessage } from "node:http";
    import { verify, verifyBatch, VerificationError, type Envelope } from "hookpost";
    export function minutes(request: IncomingMessage, body: Buffer): number | string {
      try {
        const envelope: Envelope<{ minutes: number }> = verify(body, request.headers, process.env.SECRET);
        verify("", new Headers(), ["a", "b"], { receivedAt: new Date() });
        const [first] = verifyBatch<{ minutes: number }>(body, request.headers, "a");
        // @ts-expect-error: not a key of the data
        first.data.hours;
        // @ts-expect-error: a parsed body
        verify({}, request.headers, "a");
        return envelope.data.minutes;
      } catch (error) {
        return error instanceof VerificationError ? error.code : "";
      }
    }`;
  await app.write("typed.mts", source);
  await app.write("typed.cts", source);
  const flags = "--strict --noEmit --module node16 --lib es2022 --types node --typeRoots".split(
    " ",
  );
  const tsc = join(root, "node_modules/.bin/tsc");
  assert.equal(
    await app.run(tsc, ...flags, join(root, "node_modules/@types"), "typed.mts", "typed.cts"),
    "",
  );
});

test("it exports only what is documented, and brings no other package", async () => {
  const exported = await app.run(
    "node",
    "--print",
    `Object.keys(require("hookpost")).sort().join()`,
  );
  assert.equal(
    exported,
    "VerificationError,sign,verify,verifyBatch,verifyBatchRequest,verifyRequest,verifySignature\n",
  );
  const installed = await readdir(join(app.directory, "node_modules"));
  assert.deepEqual(
    installed.filter((name) => !name.startsWith(".")),
    ["hookpost"],
  );
});

test("the WebAssembly is at most 40 KiB gzipped and names no path of the builder's", async () => {
  const wasm = await readFile(join(root, "verifier-wasm/generated/bindings_bg.wasm"));
  assert.ok(gzipSync(wasm).length <= 40 * 1024, `${gzipSync(wasm).length} bytes`);
  assert.ok(!wasm.includes(root) && !wasm.includes(join(homedir(), ".")));
});
