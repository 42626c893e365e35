// Forms lose nothing, and say what is wrong where it is wrong.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  declare,
  eventually,
  follow,
  newAccount,
  newPage,
  row,
  see,
  startReceiver,
  submit,
  textOf,
} from "./stage.ts";

test("two tabs' changes to different fields both stay, and a clash is told", async (t) => {
  const [account, first, second] = [await newAccount(), await newPage(t), await newPage(t)];
  const webhook = await account.webhook();
  const save = async (page, label, value) => {
    await page.getByLabel(label).fill(value);
    await submit(page, "Save changes");
  };
  for (const tab of [first, second]) await tab.goto(`${webhook.page}/settings`);

  await save(first, "Description", "Billing");
  await save(second, "Rate limit", "5");
  const { description, rate_limit } = await webhook.stored();
  assert.deepEqual([description, rate_limit], ["Billing", 5]);

  await save(first, "Rate limit", "9");
  assert.match(await textOf(first, "#fault"), /^Rate limit: .*changed elsewhere to 5/);
  assert.equal((await webhook.stored()).rate_limit, 5);
  await submit(first, "Save changes");
  assert.equal((await webhook.stored()).rate_limit, 9);
});

test("after Back, saving changes only what is edited then", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  for (const event of ["b.made", "c.made"]) await declare(t, event);
  const headers = { "X-Old": "old" };
  const webhook = await account.webhook(200, { events: ["b.made"], headers, rate_limit: 5 });
  await page.goto(`${webhook.page}/settings`);
  await page.getByLabel("Remove").check();
  await page.getByLabel("Rate limit").fill("6");
  await page.getByLabel("c.made").check();
  await follow(page, "History");
  await page.waitForURL("**/history");
  await declare(t, "a.made");
  await webhook.update({ headers: { ...headers, Authorization: "new" }, rate_limit: 9 });
  const before = await webhook.stored();

  await page.goBack();
  await page.getByLabel("Description").fill("Billing");
  await submit(page, "Save changes");

  assert.deepEqual(await webhook.stored(), { ...before, description: "Billing" });
});

test("what was typed stays when the link has ended", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  await page.goto(`${account.link}/webhooks/new`);
  const typed = { URL: "http://127.0.0.1/in", Description: "Two\nlines", Filter: '{"a": 1}' };
  const field = (label) => page.getByLabel(new RegExp(`^${label}`));
  for (const [label, value] of Object.entries(typed)) await field(label).fill(value);
  await row("select hookpost.revoke_portal_links($1)", account.id);

  await submit(page, "Create webhook");

  await see(page, "This link has expired");
  for (const [label, value] of Object.entries(typed)) {
    assert.equal(await field(label).inputValue(), value);
  }
  assert.equal(await account.count("webhooks"), 0);
});

test("a refused key keeps its limits", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook();
  await page.goto(`${account.link}/keys`);
  await page.getByLabel("Name").fill("pasted\tcells");
  await page.getByLabel("Access to").selectOption(webhook.receiver.url);
  await page.getByLabel("Read-only").check();

  await submit(page, "Create key");
  assert.match(await textOf(page, "#fault"), /^Name: /);
  await page.getByLabel("Name").fill("Nightly");
  await submit(page, "Create key");

  assert.equal(await account.count("api_keys", `read_only and webhook_id = '${webhook.id}'`), 1);
});

const OAUTH = { token_url: "http://127.0.0.1/token", client_id: "a", client_secret: "b" };

/** The field, a value that it refuses, what else is filled in, and each language's words. */
const FAULTS = [
  ["url", "ftp://127.0.0.1", {}, /^URL: .*https/, /^URL: Sie muss/],
  ["description", "x".repeat(1001), {}, /^Description: .*1,?000/, /^Beschreibung: .*1000 Zeichen/],
  [
    "other_events",
    "größe",
    {},
    /^Types or patterns: .*not an event type/,
    /^Typen oder Muster: „größe“/,
  ],
  ["filter", "{a: 1}", {}, /^Filter: This is not JSON/, /^Filter: Das ist kein JSON/],
  ["headers", "Host: a", {}, /^Add or replace headers: .*reserved/, /^Header hinzu.*: „Host“/],
  ["rate_limit", "0", {}, /^Rate limit: .*from 1/, /^Ratenlimit: Es muss/],
  ["template", '"{{nothing}}"', {}, /^Template: .*nothing/, /^Vorlage: .*nothing/],
  ["token_url", "ftp://127.0.0.1", OAUTH, /^Token URL: .*https/, /^Token-URL: Sie muss/],
  ["client_id", "", OAUTH, /^Client ID: .*missing/, /^Client-ID: .*fehlt/],
  ["client_secret", "", OAUTH, /^Client secret: .*missing/, /^Client-Secret: .*fehlt/],
  ["ca_certificate", "MIIB", {}, /^CA certificate: .*PEM/, /^CA-Zertifikat: .*BEGIN/],
];

for (const [language, button] of [
  ["en", "Create webhook"],
  ["de", "Webhook anlegen"],
]) {
  test(`in ${language}, a refused field has the focus, its value and its reason`, async (t) => {
    const [account, page] = [await newAccount(language), await newPage(t)];
    for (const [name, value, others, english, german] of FAULTS) {
      await page.goto(`${account.link}/webhooks/new`);
      await page.evaluate(
        (values) => {
          for (const name in values) document.forms[0][name].value = values[name];
        },
        { url: "http://127.0.0.1/in", ...others, [name]: value },
      );

      await submit(page, button);

      const beside = await textOf(page, `[name=${name}][aria-invalid]:focus + #fault`);
      assert.match(beside, language === "en" ? english : german);
      assert.equal(await page.locator(`[name=${name}]`).inputValue(), value);
    }
    assert.equal(await account.count("webhooks"), 0);
  });
}

test("a header that is saved without a value keeps the stored one", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const { receiver, ...webhook } = await account.webhook(200, { headers: { "X-Token": "hush" } });
  await page.goto(`${webhook.page}/settings`);

  await page.getByLabel("Add or replace headers").fill("x-token: \nX-New: 1");
  await submit(page, "Save changes");

  await account.emit("a");
  const request = await eventually(() => receiver.requests[0]);
  assert.deepEqual([request.get("x-token"), request.get("x-new")], ["hush", "1"]);
});

test("a type that is not declared gets a note with the nearest one", async (t) => {
  for (const event of ["invoice.paid", "invoice.voided"]) await declare(t, event);
  const [account, receiver, page] = [await newAccount(), await startReceiver(), await newPage(t)];
  await page.goto(`${account.link}/webhooks/new`);
  await page.getByLabel("URL", { exact: true }).fill(receiver.url);
  await page.getByLabel("Types or patterns").fill("invoice.payed, invoice.*");

  // Enter saves, although the preview's button comes first.
  await page.keyboard.press("Enter");

  await see(page, "The webhook is created");
  const note = /^invoice\.payed matches no type .* The nearest there is invoice\.paid\.$/;
  assert.match(await textOf(page, "[role=note]"), note);
  await page.goto(new URL("settings", page.url()).href);
  assert.match(await textOf(page, "[role=note]"), note);
});

test("deleting does what its text says", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook();
  await row("select hookpost.create_api_key($1, webhook => $2)", account.id, webhook.id);
  await account.emit("a");
  await account.settled();
  const delivery = await row("select id from hookpost.deliveries where account = $1", account.id);
  await page.goto(`${webhook.page}/settings`);

  await see(page, "the API keys limited to it go at once");
  await see(page, "Its log no longer shows here, but BeepClock keeps it");
  await page.getByText("Delete…").click();
  await submit(page, "Delete for good");

  assert.deepEqual([await account.count("api_keys"), await account.count("deliveries")], [0, 1]);
  assert.equal((await page.goto(`${account.link}/deliveries/${delivery.id}`)).status(), 404);
});
