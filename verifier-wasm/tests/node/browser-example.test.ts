import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { format, promisify } from "node:util";

import { build } from "esbuild";
import express from "express";
import { sign } from "hookpost";

import { body, envelope, now, privateKey, publicKey, secret } from "./fixtures.ts";
import { launchChromium, root, serve, serveDirectory } from "./installed.ts";

const directory = join(root, "examples/browser");
await build({
  entryPoints: [join(directory, "main.ts")],
  outdir: join(directory, "dist"),
  bundle: true,
  format: "esm",
});
const site = await serveDirectory(directory);
const browser = await launchChromium();
const page = await browser.newPage();
await page.goto(site.url);
after(async () => {
  await browser.close();
  site.close();
});

function request(options = {}, text = body) {
  const headers = Object.entries(sign(text, secret, options)).map((pair) => pair.join(": "));
  return ["POST /hooks HTTP/1.1", ...headers, "", text].join("\n");
}

async function verdict(pasted, key = secret) {
  await page.getByLabel("Request").fill(pasted);
  await page.getByLabel("Secret or public key").fill(key);
  return page.getByRole("status").innerText();
}

test("a request verifies however it was copied", async () => {
  for (const pasted of [
    request(),
    `\n\n${request()}\n`.replaceAll("\n", "\r\n"),
    request().replaceAll(/^/gm, "    "),
    request().replace("\n\n", "\n"),
    request({ brand: "Acme-Corp" }),
  ]) {
    assert.match(await verdict(pasted), new RegExp(`^Verified\\s+Delivery ${envelope.id}`));
  }
});

test("headers verify as JSON and with tabs, under any brand", async () => {
  for (const brand of [undefined, "Acme-Corp"]) {
    const signed = sign(body, secret, { brand });
    const headers = Object.entries({ accept: '"{*/*}"', "content-length": 9, ...signed });
    const lists = headers.map(([name, value]) => [name.toLowerCase(), [value]]);
    for (const pasted of [
      JSON.stringify(Object.fromEntries(headers)),
      `POST /hooks\n${JSON.stringify(Object.fromEntries(lists), null, 2)}`,
      headers.map((pair) => pair.join("\t")).join("\n"),
      headers.map((pair) => pair.join(":\t")).join("\n"),
    ]) {
      assert.match(await verdict(`${pasted}\n${body}`), /^Verified\s+Delivery/, pasted);
      assert.match(await verdict(`${pasted}\n${body.replace("90", "91")}`), /signature_mismatch/);
      assert.match(await verdict(pasted), /^No body/);
    }
  }
});

/** Sends the headers with curl, and gives them as each program prints them. */
async function printed(headers: Record<string, string>): Promise<string[]> {
  const byNode: string[] = [];
  const server = await serve(
    express().use((request, response) => {
      const { headers, headersDistinct, rawHeaders } = request;
      const views = [headers, headersDistinct, rawHeaders, new Headers(headers), { headers }];
      byNode.push(...views.map((view) => format(view)), format("got", headers));
      response.sendStatus(204);
    }),
  );
  const lines = Object.entries(headers).map((pair) => pair.join(": "));
  const flags = ["-qsv", "--noproxy", "*", "-d", body, ...lines.flatMap((line) => ["-H", line])];
  const curl = await promisify(execFile)("curl", [...flags, server.url]).finally(server.close);
  const python = `import http.client, pprint, sys
headers = http.client.parse_headers(sys.stdin.buffer)
print(headers, dict(headers), headers.items(), pprint.pformat(dict(headers)), sep="\\0")`;
  const byPython = execFileSync("python3", ["-c", python], { input: lines.join("\r\n") });
  const json = JSON.stringify(headers);
  return [
    ...byNode,
    ...byPython.toString().split("\0"),
    curl.stderr,
    json,
    json.replaceAll("=", "\\u003d").replaceAll("/", "\\/"),
  ];
}

test("headers verify as Node, Python and curl print them", async () => {
  for (const [options, key] of [
    [{ brand: "Acme-Corp" }, secret],
    [{ signing: "ed25519", privateKey }, publicKey],
  ]) {
    for (const headers of await printed({ ...sign(body, secret, options), etag: `"it's {a}"` })) {
      assert.match(await verdict(`${headers}\n${body}`, key), /^Verified\s+Delivery/, headers);
      const changed = `${headers}\n${body.replace("90", "91")}`;
      assert.match(await verdict(changed, key), /signature_mismatch/, headers);
      assert.match(await verdict(headers, key), /^No body/, headers);
    }
  }
});

test("a request verifies among the other lines of a log", async () => {
  const headers = sign(body, secret);
  for (const pasted of [
    `[2026-10-12 06:58:12] INFO checking the signature: pending\n${request()}`,
    `{"level":30,"msg":"incoming request"}\n${request()}`,
    `127.0.0.1 - - "POST /hooks HTTP/1.1" 401 -\n${format(headers)}\n${body}`,
    `${request()}\n[2026-10-12 06:58:12] INFO answered 401`,
    format(headers, body),
  ]) {
    assert.match(await verdict(pasted), /^Verified\s+Delivery/, pasted);
  }
});

test("headers in another form are called unreadable, not missing", async () => {
  const headers = sign(body, secret);
  const signature = headers["x-beepclock-signature"];
  for (const pasted of [
    JSON.stringify({ message: JSON.stringify(headers) }),
    JSON.stringify(`X-BeepClock-Signature: ${signature}\r\nAccept: */*`),
    `{'HTTP_X_BEEPCLOCK_SIGNATURE': '${signature}'}`,
    signature,
  ]) {
    assert.match(await verdict(`${pasted}\n${body}`), /^The headers could not be read/, pasted);
  }
  assert.match(await verdict(`${format({ host: "example.com" })}\n${body}`), /missing_header/);
});

test("an old request verifies, with its age, unless it is forged", async () => {
  const old = request({ sentAt: now() - 3600 });
  assert.match(await verdict(old), /^Verified, but not fresh.*seconds old/s);
  assert.match(await verdict(old.replace(":90", ":91")), /^Not verified/);
});

test("a body that is no envelope verifies", async () => {
  for (const text of ['{"text":"a"}', '{"x-signature":"a"}', "[1]", '"a: b"', "-1.5", "null"]) {
    assert.match(await verdict(request({}, text)), /^Verified\s.*not the usual envelope/s, text);
  }
});

test("a batch verifies, and each of its deliveries is named on a line", async () => {
  const batch = JSON.stringify({ data: [envelope, { ...envelope, id: "b", event: "paid" }] });
  assert.deepEqual((await verdict(request({}, batch))).split(/\n+/), [
    "Verified",
    "A batch of 2.",
    `Delivery ${envelope.id} of ${envelope.event}.`,
    "Delivery b of paid.",
  ]);
  assert.match(await verdict(request({}, '{"data":["a",null]}')), /^Verified\s.*not the usual/s);
});

test("a public key verifies", async () => {
  assert.match(await verdict(request({ signing: "ed25519", privateKey }), publicKey), /^Verified/);
});

test("a request that does not verify is told why", async () => {
  assert.match(await verdict(request().replace(":90", ": 90")), /signature_mismatch.*raw body/s);
  assert.match(await verdict(request().slice(0, -9)), /signature_mismatch/);
  assert.match(await verdict(request(), "whpk_cut"), /invalid_secret/);
  assert.match(await verdict(body), /missing_header/);
  assert.match(await verdict(request().replace(body, "")), /No body/);
});

test("pasted text stays text", async () => {
  const marked = JSON.stringify({ ...envelope, event: "<b>bold</b>" });
  assert.match(await verdict(request({}, marked)), /<b>bold<\/b>/);
});
