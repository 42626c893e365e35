// What a real worker sends, put to the packed package, to other libraries and to the docs' snippets.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, symlink } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { pathToFileURL } from "node:url";

import express from "express";
import { Webhook, WebhookAsymmetric } from "standardwebhooks";
import Stripe from "stripe";

import { now, refused, v1 } from "./fixtures.ts";
import { installPackage, launchChromium, root, serve } from "./installed.ts";
import { eventually, startSender } from "./sender.ts";

const [sender, installed] = await Promise.all([startSender(), installPackage()]);
const { verify, verifyBatch } = createRequire(join(installed.directory, "index.js"))("hookpost");
await symlink(
  join(root, "node_modules/express"),
  join(installed.directory, "node_modules/express"),
);

const arrived = new Map();
const site = await serve(
  express()
    .use(express.static(installed.directory))
    .post("/hooks", express.raw({ type: "*/*" }), ({ headers, body }, response) => {
      arrived.set(headers["x-beepclock-delivery"], { headers, body });
      response.sendStatus(204);
    }),
);
after(async () => {
  site.close();
  await sender.stop();
  await installed.remove();
});

const data = { note: 'Grüße 😀 "quoted"\n\u2028', nothing: null };

async function subscribe(signing) {
  const webhook = await sender.createWebhook(`${site.url}/hooks`, signing);
  const sql = `select hookpost_private.public_key(w) as "publicKey"
               from hookpost_private.webhooks w where id = $1 and (public_key is not null or signing <> 'ed25519')`;
  let { secret } = webhook;
  return {
    id: webhook.id,
    async rotate(overlap) {
      const rotate = "select hookpost.rotate_secret($1, $2) as secret";
      ({ secret } = await sender.row(rotate, webhook.id, overlap));
    },
    update: webhook.update,
    emitMany: webhook.emitMany,
    keys: async () => ({ secret, ...(await eventually(() => sender.row(sql, webhook.id))) }),
    async send(options) {
      const attempt = await webhook.emit("timeEntry.created", JSON.stringify(data), options);
      return arrived.get(attempt.delivery_id);
    },
  };
}

const python = (program, input) =>
  execFileSync("python3", ["-B", "-c", program], {
    cwd: join(root, "examples/receiving"),
    input: JSON.stringify(input),
    encoding: "utf8",
  }).trim();

function byPythonSnippet({ body, headers }, { secret }) {
  const program = `import json, sys, verify
body, signature, secret = json.load(sys.stdin)
print(verify.is_genuine(bytes.fromhex(body), signature, secret))`;
  const verdict = python(program, [body.toString("hex"), headers["x-beepclock-signature"], secret]);
  if (verdict !== "True") throw new Error("The signature does not match.");
}

const standardOnly = (headers) => ({ ...headers, "x-beepclock-signature": "" });

/** Each throws unless the request verifies. */
const checks = {
  hmac: {
    "the packed package": ({ body, headers }, { secret }) => verify(body, headers, secret),
    stripe: ({ body, headers }, { secret }) =>
      Stripe.webhooks.signature.verifyHeader(body, headers["x-beepclock-signature"], secret, 300),
    "the Python snippet": byPythonSnippet,
  },
  standard: {
    "the packed package": ({ body, headers }, { secret }) =>
      verify(body, standardOnly(headers), secret),
    standardwebhooks: ({ body, headers }, { secret }) => new Webhook(secret).verify(body, headers),
  },
  ed25519: {
    "the packed package": ({ body, headers }, { publicKey }) => verify(body, headers, publicKey),
    standardwebhooks: ({ body, headers }, { publicKey }, id) =>
      new WebhookAsymmetric(id, [publicKey]).verify(body, headers),
  },
};

for (const [signing, checkers] of Object.entries(checks)) {
  for (const [name, check] of Object.entries(checkers)) {
    test(`under ${signing}, ${name} accepts each key for as long as it signs`, async () => {
      const webhook = await subscribe(signing);
      const refuses = (request, keys) =>
        assert.throws(() => check(request, keys, webhook.id), /signature/i);
      const first = await webhook.keys();
      const before = await webhook.send();
      await webhook.rotate("1 hour");
      const second = await webhook.keys();
      const during = await webhook.send();
      await webhook.rotate("0");
      const third = await webhook.keys();
      const afterwards = await webhook.send();

      check(before, first, webhook.id);
      check(during, first, webhook.id);
      check(during, second, webhook.id);
      check(afterwards, third, webhook.id);
      refuses(before, second);
      refuses(afterwards, first);
      refuses(afterwards, second);
      refuses(
        { ...before, body: Buffer.from(`${before.body}`.replace("quoted", "Quoted")) },
        first,
      );
    });
  }
}

for (const [signing, checkers] of Object.entries(checks)) {
  test(`under ${signing}, verifyBatch takes what comes before, with and after batches`, async () => {
    const webhook = await subscribe(signing);
    const keys = await webhook.keys();
    const read = ({ body, headers }) =>
      verifyBatch(
        body,
        signing === "hmac" ? headers : standardOnly(headers),
        signing === "ed25519" ? keys.publicKey : keys.secret,
      );
    const earlier = await webhook.send();
    await webhook.update({ batch_size: 5, batch_wait: 300 });
    const attempts = await webhook.emitMany(5);
    const batch = arrived.get(attempts[0].batch_id);
    await webhook.update({ batch_size: 1 });
    const afterwards = await webhook.send();

    assert.deepEqual(
      read(batch),
      attempts.map(({ envelope }) => JSON.parse(envelope)),
    );
    for (const single of [earlier, afterwards]) {
      assert.deepEqual(read(single), [JSON.parse(single.body)]);
    }
    assert.equal(batch.headers["x-beepclock-event"], "hookpost.batch");
    const { "the packed package": byVerify, ...others } = checkers;
    assert.throws(() => byVerify(batch, keys), refused("invalid_body", /verifyBatch/));
    for (const check of Object.values(others)) check(batch, keys, webhook.id);
  });
}

test("the packed package verifies every signing in Chromium", async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  await installed.write("index.html", "<!doctype html>");
  const page = await browser.newPage();
  await page.goto(site.url);

  for (const signing of Object.keys(checks)) {
    const webhook = await subscribe(signing);
    const { secret, publicKey } = await webhook.keys();
    const { body, headers } = await webhook.send();
    const given = [
      signing === "hmac" ? headers : standardOnly(headers),
      signing === "ed25519" ? publicKey : secret,
    ];
    const inPage = (bytes) =>
      page.evaluate(`import("/node_modules/hookpost/dist/index.js").then(({ verify }) =>
        verify(new Uint8Array([${[...bytes]}]), ...${JSON.stringify(given)}))`);

    assert.deepEqual((await inPage(body)).data, data);
    await assert.rejects(inPage([...body, 32]), /No signature matches/);
  }
});

test("Python's uuid5 gives the same delivery ids", async () => {
  const webhook = await subscribe("standard");
  const program = `import json, sys, uuid
webhook, event = json.load(sys.stdin)
print(uuid.uuid5(uuid.UUID(webhook), event))`;
  for (const id of ["entry-7:created", "Grüße 😀", "a\\b'c", "x".repeat(255)]) {
    const { body, headers } = await webhook.send({ id });
    const expected = python(program, [webhook.id, id]);
    assert.deepEqual([JSON.parse(body).id, headers["webhook-id"]], [expected, expected]);
  }
});

test("a request for one webhook does not verify as another's", async () => {
  const webhook = await subscribe("ed25519");
  const { body, headers } = await webhook.send();
  const { publicKey } = await webhook.keys();
  const verifyAs = (webhookId) => verify(body, headers, publicKey, { webhookId });

  assert.deepEqual(verifyAs(webhook.id).data, data);
  assert.throws(() => verifyAs(crypto.randomUUID()), refused("signature_mismatch"));
});

describe("the docs", () => {
  const read = (path) => readFile(join(root, path), "utf8");
  const blocks = (text, language) =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(
      (match) => match[1],
    );

  test("show the Python and Rust files that are tested", async () => {
    const page = await read("docs/guides/receiving.md");
    assert.deepEqual(blocks(page, "python"), [await read("examples/receiving/verify.py")]);
    assert.deepEqual(blocks(page, "rust"), [await read("examples/receiving/handler.rs")]);
  });

  test("show Python that refuses a replay, an empty secret and a broken header", () => {
    const body = Buffer.from("{}");
    const check = (signature, secret) => () =>
      byPythonSnippet({ body, headers: { "x-beepclock-signature": signature } }, { secret });
    const at = (t, key) => `t=${t},v1=${v1(t, body, key)}`;

    check(at(now(), "key").toUpperCase().replace("T=", "t=").replace(",V1", ", v1"), "key\n")();
    for (const signature of [at(now() - 400, "key"), at(now() + 400, "key"), "", "t=é,v1=é"]) {
      assert.throws(check(signature, "key"), /does not match/);
    }
    assert.throws(check(at(now(), ""), ""), /does not match/);
  });

  /** Serves a guide's Express route to a new webhook. */
  async function routeOf(t, guide, edit = (source) => source) {
    const [source] = blocks(await read(`docs/guides/${guide}.md`), "js");
    const file = `${crypto.randomUUID()}.mjs`;
    await installed.write(file, edit(source).replace("app.listen(3000);", "export { app };"));
    const server = await serve((await import(pathToFileURL(join(installed.directory, file)))).app);
    t.after(server.close);
    const log = t.mock.method(console, "log", () => {});
    const webhook = await sender.createWebhook(`${server.url}/hooks`);
    process.env.WEBHOOK_SECRET = webhook.secret;
    return { webhook, loggedIds: () => log.mock.calls.map((call) => call.arguments[0]) };
  }

  const outcomes = (attempts) => new Set(attempts.map((a) => `${a.number}: ${a.status_code}`));
  const countBatches = (attempts) => new Set(attempts.map((attempt) => attempt.batch_id)).size;

  test("show an Express route that takes the largest batches, in order", async (t) => {
    const { webhook, loggedIds } = await routeOf(t, "batches");
    await webhook.update({ batch_size: 500, ordered: true });

    const attempts = await webhook.emitMany(30, 100_000);

    assert.deepEqual(outcomes(attempts), new Set(["1: 204"]));
    assert.equal(countBatches(attempts), 2);
    assert.deepEqual(
      loggedIds(),
      attempts.map((attempt) => attempt.delivery_id),
    );
  });

  test("are right that Express's default limit costs a batch no attempt", async (t) => {
    const withoutLimit = (source) => source.replace(', limit: "2mb"', "");
    const { webhook, loggedIds } = await routeOf(t, "batches", withoutLimit);
    t.mock.method(console, "error", () => {});
    await webhook.update({ batch_size: 500 });

    const attempts = await webhook.emitMany(40, 20_000);

    assert.deepEqual(outcomes(attempts), new Set(["1: 204"]));
    assert.ok(countBatches(attempts) >= 8);
    assert.deepEqual(loggedIds().sort(), attempts.map((attempt) => attempt.delivery_id).sort());
    assert.deepEqual(outcomes(await webhook.emitMany(1, 200_000)), new Set(["1: 413"]));
  });

  test("show an Express route that answers a real worker", async (t) => {
    const { webhook } = await routeOf(t, "receiving");

    assert.equal(
      (await webhook.emit("big", JSON.stringify("x".repeat(1_000_000)))).status_code,
      204,
    );
    process.env.WEBHOOK_SECRET = "another";
    assert.equal((await webhook.emit("small", "{}")).status_code, 401);
  });

  test("show a Fetch handler, in the package's README, that takes a real request", async (t) => {
    const [source] = blocks(
      await readFile(join(installed.directory, "node_modules/hookpost/README.md"), "utf8"),
      "js",
    );
    await installed.write("handler.mjs", source);
    const { POST } = await import(pathToFileURL(join(installed.directory, "handler.mjs")));
    t.mock.method(console, "log", () => {});
    const webhook = await subscribe("hmac");
    const sent = await webhook.send();
    const status = async () =>
      (await POST(new Request(site.url, { method: "POST", ...sent }))).status;

    process.env.WEBHOOK_SECRET = (await webhook.keys()).secret;
    assert.equal(await status(), 204);
    process.env.WEBHOOK_SECRET = "another";
    assert.equal(await status(), 401);
  });
});
