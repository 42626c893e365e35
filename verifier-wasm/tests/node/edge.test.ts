// The packed package in runtimes that may not compile WebAssembly from bytes.

import assert from "node:assert/strict";
import { readFile, realpath } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { after, test, type TestContext } from "node:test";

import { EdgeVM } from "@edge-runtime/vm";
import { build, type Plugin } from "esbuild";
import { sign } from "hookpost";

import { body, envelope, now, privateKey, publicKey, secret, signed } from "./fixtures.ts";
import { installPackage, root } from "./installed.ts";
import { start } from "./sender.ts";

type Receiver = (path: string, request: RequestInit) => Promise<Response>;

const app = await installPackage();
after(app.remove);

const names = "{ sign, verify, verifyRequest, VerificationError }";
const handler = `
  const keys = ${JSON.stringify({ secret, publicKey })};
  const routes = {
    "/secret": (request) => verifyRequest(request, keys.secret),
    "/public-key": (request) => verifyRequest(request, keys.publicKey),
    "/synchronous": async (request) => {
      const text = await request.text();
      return verify(text, sign(text, keys.secret), keys.secret).id;
    },
  };
  export default {
    async fetch(request) {
      try {
        return Response.json(await routes[new URL(request.url).pathname](request));
      } catch (error) {
        const isRefusal = error instanceof VerificationError;
        return Response.json(isRefusal ? error.code : String(error), { status: isRefusal ? 401 : 500 });
      }
    },
  };`;
await app.write("imports.mjs", `import ${names} from "hookpost"; ${handler}`);
await app.write("requires.mjs", `const ${names} = require("hookpost"); ${handler}`);

async function assertVerifies(receiver: Receiver): Promise<void> {
  const post = async (path: string, headers: HeadersInit, text = body): Promise<unknown[]> => {
    const response = await receiver(path, { method: "POST", headers, body: text });
    return [response.status, JSON.parse(await response.text())];
  };
  const ed25519 = sign(body, secret, { signing: "ed25519", privateKey });
  const large = JSON.stringify({ data: "x".repeat(1 << 20) });

  assert.deepEqual(await post("/secret", signed()), [200, envelope]);
  assert.deepEqual(await post("/public-key", ed25519), [200, envelope]);
  assert.deepEqual(await post("/synchronous", {}), [200, envelope.id]);
  assert.deepEqual(await post("/secret", signed(large), large), [200, JSON.parse(large)]);
  assert.deepEqual(await post("/secret", signed(), `${body} `), [401, "signature_mismatch"]);
  assert.deepEqual(await post("/secret", signed(body, now() - 400)), [
    401,
    "timestamp_out_of_range",
  ]);
}

/** Wrangler's conditions, and the imports that it uploads as compiled modules. */
const cloudflare = { conditions: ["workerd", "worker", "browser"], wasm: /\.wasm(\?module)?$/ };
/** Vercel compiles only what is imported with `?module`. */
const vercel = { conditions: ["edge-light", "browser"], wasm: /\.wasm\?module$/ };

/** Bundles into one script. Its imports of WebAssembly stay, and `wasm` has each one's file. */
async function bundle(
  entry: string,
  platform: typeof cloudflare,
  format: "esm" | "cjs",
): Promise<{ script: string; wasm: Map<string, string> }> {
  const wasm = new Map<string, string>();
  const keepWasm: Plugin = {
    name: "keep-wasm",
    setup: (bundler) =>
      bundler.onResolve({ filter: platform.wasm }, ({ path, resolveDir }) => {
        const file = join(resolveDir, path.replace("?module", ""));
        wasm.set(basename(file), file);
        return { path: basename(file), external: true };
      }),
  };
  const { outputFiles } = await build({
    absWorkingDir: app.directory,
    entryPoints: [entry],
    bundle: true,
    format,
    conditions: platform.conditions,
    plugins: [keepWasm],
    write: false,
  });
  return { script: outputFiles[0]!.text, wasm };
}

/** Serves the bundle on loopback, with no network that it could call. */
async function inWorkerd(
  t: TestContext,
  entry: string,
  platform: typeof cloudflare,
): Promise<Receiver> {
  const { script, wasm } = await bundle(entry, platform, "esm");
  const directory = await realpath(app.directory);
  const compiled = [...wasm].map(
    ([name, file]) => `(name = "${name}", wasm = embed "${relative(directory, file)}")`,
  );
  await app.write("worker.js", script);
  await app.write(
    "workerd.capnp",
    `using Workerd = import "/workerd/workerd.capnp";
     const config :Workerd.Config = (
       services = [
         (name = "main", worker = (
           compatibilityDate = "2025-01-01",
           bindings = [(name = "WEBHOOK_SECRET", text = "${secret}")],
           modules = [${['(name = "worker.js", esModule = embed "worker.js")', ...compiled].join()}]
         )),
         (name = "internet", network = (allow = []))
       ],
       sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]
     );`,
  );
  const workerd = start(
    join(root, "node_modules/.bin/workerd"),
    ["serve", "workerd.capnp", "--control-fd=1"],
    { cwd: app.directory },
  );
  t.after(workerd.stop);
  const [, port] = await workerd.waitFor(/"port":(\d+)/);
  return (path, request) => fetch(`http://127.0.0.1:${port}${path}`, request);
}

test("workerd imports it, bundled for Cloudflare", async (t) =>
  assertVerifies(await inWorkerd(t, "imports.mjs", cloudflare)));

test("workerd requires it, bundled for Cloudflare", async (t) =>
  assertVerifies(await inWorkerd(t, "requires.mjs", cloudflare)));

test("workerd imports it, bundled for Vercel", async (t) =>
  assertVerifies(await inWorkerd(t, "imports.mjs", vercel)));

test("the guide's Worker takes a signed request and refuses a changed one", async (t) => {
  const guide = await readFile(join(root, "docs/guides/receiving.md"), "utf8");
  const [, source] = /^## Verify in Cloudflare.*?^```js\n(.*?)^```/ms.exec(guide)!;
  await app.write("guide.mjs", source);
  const worker = await inWorkerd(t, "guide.mjs", cloudflare);
  const status = async (text: string): Promise<number> =>
    (await worker("/", { method: "POST", headers: signed(), body: text })).status;

  assert.deepEqual([await status(body), await status(`${body} `)], [204, 401]);
});

test("Vercel's local sandbox runs it, with a module that was compiled outside", async () => {
  const { script, wasm } = await bundle("imports.mjs", vercel, "cjs");
  const compiled = new Map<string, WebAssembly.Module>();
  for (const [name, file] of wasm) {
    compiled.set(name, await WebAssembly.compile(await readFile(file)));
  }
  assert.equal(compiled.size, 1);
  const sandbox = new EdgeVM({
    extend: (context) =>
      Object.assign(context, { module: {}, require: (name: string) => compiled.get(name) }),
  });
  sandbox.evaluate(script);

  await assertVerifies((path, request) =>
    sandbox.context.module.exports.default.fetch(
      new sandbox.context.Request(`http://127.0.0.1${path}`, request),
    ),
  );
});
