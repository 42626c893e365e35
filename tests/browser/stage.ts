// What the browser tests share: `hookpost dev`, Chromium, and receivers that answer as told.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after } from "node:test";

import express from "express";

import { launchChromium, serve } from "../../verifier-wasm/tests/node/installed.ts";
import { startSender } from "../../verifier-wasm/tests/node/sender.ts";

export { eventually, start } from "../../verifier-wasm/tests/node/sender.ts";

export const sender = await startSender();
export const { row } = sender;
const browser = await launchChromium();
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
  const receiver = { status, body, requests: [] };
  const app = express().use(express.text({ type: "*/*" }), (request, response) => {
    receiver.requests.push(request);
    response.status(receiver.status).send(receiver.body);
  });
  return Object.assign(receiver, { url: `${await host(app)}/hooks` });
}

export async function newAccount() {
  const id = randomUUID();
  const { link } = await row("select hookpost.portal_link($1) as link", id);
  const emit = (event, data = "{}") => row("select hookpost.emit($1, $2, $3)", id, event, data);
  return { id, link, emit };
}

/** A page without cookies or cache. Its test fails if the page breaks its own policy. */
export async function newPage(t, options = {}) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(120_000);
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
