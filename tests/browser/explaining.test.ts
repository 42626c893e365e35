// "Where is my event, and who changed this?"

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, follow, newAccount, newPage, row, see, set, submit, textOf } from "./stage.ts";

const entries = async (page) =>
  (await page.locator(".entry").allInnerTexts()).map((text) => text.replaceAll(/\s+/g, " "));

function assertEach(texts, patterns) {
  assert.equal(texts.length, patterns.length, texts.join("\n"));
  patterns.forEach((pattern, index) => assert.match(texts[index], pattern));
}

test("searching for an event shows what became of it at every webhook, and why", async (t) => {
  await set(t, { retry_schedule: "{1 hour}" });
  const [account, page] = [await newAccount(), await newPage(t)];
  for (const status of [200, 503, 410]) await account.webhook(status);
  await (await account.webhook()).pause();
  await account.webhook(200, { events: ["order.*"] });
  await account.webhook(200, { filter: { currency: "USD" } });
  await account.emit("invoice.paid", { currency: "EUR" }, "evt-1");
  await account.webhook();
  await eventually(async () => (await account.count("deliveries", "attempts = 1")) === 3);
  async function find(id, label = "Event or delivery ID", button = "Find") {
    await page.getByLabel(label).fill(id);
    await submit(page, button);
  }
  await page.goto(account.link);
  await see(page, "Paste a whole event or delivery ID");

  await find(" evt-1 ");
  assertEach(await entries(page), [
    /Succeeded The receiver accepted it/,
    /Pending .*503.*Next attempt/,
    /Failed It is not tried again .*410/,
    /Skipped The webhook was paused/,
    /Not subscribed .*Event types: order\.\*/,
    /Filtered out .*"currency": ?"USD"/,
    /Created later/,
  ]);

  await find((await row("select id from hookpost.deliveries where account = $1", account.id)).id);
  assert.equal((await entries(page)).length, 7);
  await find("evt");
  await see(page, "No stored event or delivery has this ID");

  await row("select hookpost.set_account($1, language => 'de')", account.id);
  await row("select hookpost.discard_events(account => $1)", account.id);
  await page.reload();
  await find("evt-1", "Ereignis- oder Zustellungs-ID", "Suchen");
  await see(page, "Der Absender hat es zurückgezogen");
});

test("a webhook's log explains an event that it never got", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  await account.webhook();
  const webhook = await account.webhook(200, { events: ["order.*"] });
  await account.emit("invoice.paid", {}, "evt-1");
  await page.goto(webhook.page);

  await page.getByLabel("Event or delivery ID").fill("evt-1");
  await submit(page, "Filter");

  await see(page, "The webhook did not subscribe to its type at the time");
});

test("History says who changed what, and shows no secret", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook(410);
  await page.goto(`${webhook.page}/settings`);
  await page.getByLabel("URL", { exact: true }).fill(`${webhook.receiver.url}/new`);
  await page.getByLabel("Add or replace headers").fill("X-Token: hush");
  await submit(page, "Save changes");
  await account.emit("a");
  await eventually(async () => (await webhook.stored()).status === "paused");
  const { key } = await row("select hookpost.create_api_key($1, 'Terraform') as key", account.id);
  const resume = new URL(`/v1/webhooks/${webhook.id}/resume`, account.link);
  await fetch(resume, { method: "POST", headers: { authorization: `Bearer ${key}` } });
  await follow(page, "Signing");
  await submit(page, "Rotate secret");

  await follow(page, "History");

  await see(page, "Secret rotated");
  assertEach(await entries(page), [
    /^Secret shown by support/,
    /^Secret rotated by support/,
    /^Resumed by Terraform/,
    /^Paused automatically .*410 Gone/,
    /^Changed by support .*URL \S+\/hooks → \S+\/hooks\/new Custom headers X-Token was added\.$/,
    /^Created by .*Event types All events/,
  ]);
  assert.doesNotMatch(await page.content(), /hush|whsec_/);
  await row("select hookpost.set_account($1, language => 'de')", account.id);
  await page.reload();
  assert.match(await textOf(page), /Pausiert automatisch .*Geändert von support .*Eigene Header/);
});
