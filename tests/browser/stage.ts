// What the browser tests share: `hookpost dev`, Chromium, and receivers that answer as told.

import assert from "node:assert/strict";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { after } from "node:test";

import express from "express";

import { launchChromium, serve } from "../../verifier-wasm/tests/node/installed.ts";
import { eventually, startSender } from "../../verifier-wasm/tests/node/sender.ts";

export { eventually, start } from "../../verifier-wasm/tests/node/sender.ts";

const [started, browser] = await Promise.all([startSender(), launchChromium()]);
export const sender = started;
export const { row } = sender;
const servers = [];
after(async () => {
  await browser.close();
  for (const server of servers) server.close();
  await sender.stop();
});

/** Serves an Express app on 127.0.0.1 until the tests end, and returns its URL. */
export async function host(app) {
  const server = await serve(app);
  servers.push(server);
  return server.url;
}

export async function startReceiver(status = 200, body = "ok") {
  const receiver = { status, body, headers: {}, requests: [] };
  const app = express().use(express.text({ type: "*/*" }), (request, response) => {
    receiver.requests.push(request);
    response.status(receiver.status).set(receiver.headers).send(receiver.body);
  });
  return Object.assign(receiver, { url: `${await host(app)}/hooks` });
}

/** Those of the secrets that have signed a request. */
export function signers(request, secrets) {
  const [time, ...signatures] = request.get("x-beepclock-signature").split(",");
  return secrets.filter((secret) => {
    const hmac = createHmac("sha256", secret).update(`${time.slice(2)}.${request.body}`);
    return signatures.includes(`v1=${hmac.digest("hex")}`);
  });
}

export async function freeAddress() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}

/** A page of another site than the portal's, which is on 127.0.0.1. */
export async function otherSite(html) {
  const url = await host(express().use((_, response) => response.send(html)));
  return url.replace("127.0.0.1", "localhost");
}

/** Changes settings until the test ends. The tests share a database, and run one at a time. */
export async function set(t, settings) {
  for (const [name, value] of Object.entries(settings)) {
    const { before } = await row(`select ${name}::text as before from hookpost.settings`);
    await row(`update hookpost.settings set ${name} = $1`, value);
    t.after(() => row(`update hookpost.settings set ${name} = $1`, before));
  }
}

/** Declares an event type until the test ends. */
export async function declare(t, event, { description, schema, example, version = "1" } = {}) {
  const sql = "select hookpost.declare_event_type($1, $2, $3, $4, $5)";
  await row(sql, event, description, schema, example, version);
  t.after(() => row("select hookpost.delete_event_type($1, $2)", event, version));
}

/** Makes everything that is stored older, as if that time had passed. Bodies stay as they are. */
export function passTime(interval) {
  const file = new URL("../integration/support/pass_time.sql", import.meta.url);
  return row(readFileSync(file, "utf8").replace("{interval}", interval));
}

export async function newAccount(language = "en") {
  const id = randomUUID();
  await row("select hookpost.set_account($1, language => $2)", id, language);
  const sql = "select hookpost.portal_link($1, '30 days', actor => 'support') as link";
  const { link } = await row(sql, id);
  const emit = (event, data = "{}", eventId = randomUUID()) =>
    row("select hookpost.emit($1, $2, $3, $4)", id, event, data, eventId);
  const count = async (view, condition = "true") => {
    const sql = `select count(*)::integer from hookpost.${view} where account = $1 and ${condition}`;
    return (await row(sql, id)).count;
  };
  const settled = () => eventually(async () => !(await count("deliveries", "status = 'pending'")));

  /** With a receiver of its own. `fields` are arguments of `create_webhook`. */
  async function webhook(status = 200, fields = {}) {
    const receiver = await startReceiver(status);
    const named = Object.keys(fields).map((name, index) => `, ${name} => $${index + 3}`);
    const create = `select * from hookpost.create_webhook($1, $2${named.join("")})`;
    const created = await row(create, id, receiver.url, ...Object.values(fields));
    return {
      ...created,
      receiver,
      page: `${link}/webhooks/${created.id}`,
      stored: () => row("select * from hookpost.webhooks where id = $1", created.id),
      update: (changes) => row("select hookpost.update_webhook($1, $2)", created.id, changes),
      pause: () => row("select hookpost.pause_webhook($1)", created.id),
      resume: () => row("select hookpost.resume_webhook($1)", created.id),
    };
  }
  return { id, link, emit, count, settled, webhook };
}

/** A page without cookies or cache. Its test fails if the page breaks its own policy. */
export async function newPage(t, options = {}) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 120_000));
  const page = await context.newPage();
  const violations = [];
  page.on("console", (message) => {
    const text = message.text();
    if (/Content Security Policy/.test(text) && !/frame-ancestors/.test(text))
      violations.push(text);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(violations, []);
  });
  return page;
}

const named = (page, role, name) => page.getByRole(role, { name, exact: true }).first();

export const follow = (page, name) => named(page, "link", name).click();
export const press = (page, name) => named(page, "button", name).click();
export const see = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

export const PHONE = { viewport: { width: 360, height: 640 } };

/** Presses a button and waits for the page that answers. */
export const submit = (page, name) => Promise.all([page.waitForEvent("load"), press(page, name)]);

/** The text of the first match, with its white space as single spaces. */
export const textOf = async (page, selector = "main") =>
  (await page.locator(selector).first().innerText()).replaceAll(/\s+/g, " ");

/** What a test or a resend has brought. On a busy machine, the page first offers to look again. */
export function resultOf(page) {
  const again = page.locator("#result a[href*='again=']");
  return eventually(async () => {
    const whole = page.locator("body:has(#result) > footer").waitFor({ state: "attached" });
    await whole.catch(async () => assert.fail(`no result, but: ${await textOf(page)}`));
    return (await again.count()) ? again.click() : textOf(page, "#result");
  });
}

/** Presses a Copy button with the keyboard, and gives what pasting then brings. */
export async function copied(frame, name, page = frame) {
  await named(frame, "button", `Copy: ${name}`).press("Enter");
  await named(frame, "button", "Copied").waitFor();
  const pad = await page.context().newPage();
  await pad.setContent("<textarea></textarea>");
  await pad.locator("textarea").press("ControlOrMeta+v");
  return pad
    .locator("textarea")
    .inputValue()
    .finally(() => pad.close());
}

export async function reloadUntil(page, text) {
  await page.waitForLoadState();
  await eventually(async () => {
    await page.reload();
    return page.getByText(text).first().isVisible();
  });
}

/** Saves a picture if SCREENSHOTS names a directory. */
export async function photograph(page, name, options = {}) {
  if (!process.env.SCREENSHOTS) return;
  const path = join(process.env.SCREENSHOTS, `${name}.png`);
  await page.screenshot({ path, caret: "initial", ...options });
}
