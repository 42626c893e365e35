// The folded fields: template, version, order, OAuth and certificate.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:https";
import { test } from "node:test";

import express from "express";

import { newCertificate } from "./certificate.ts";
import {
  declare,
  eventually,
  follow,
  host,
  newAccount,
  newPage,
  row,
  see,
  set,
  startReceiver,
  submit,
  textOf,
} from "./stage.ts";

const WORDS = {
  en: {
    body: "Body, version and order",
    ready: "Start from a ready template",
    payload: "Payload alone",
    preview: "Show a preview",
    version: "Payload version",
    ordered: "Send in order",
    waits: "Waits for",
    sent: "Exactly as sent",
    network: "OAuth and certificate",
    tokenUrl: "Token URL",
    clientId: "Client ID",
    clientSecret: "Client secret",
    certificate: "CA certificate",
    create: "Create webhook",
    save: "Save changes",
    again: /^Client secret: .*again/,
  },
  de: {
    body: "Inhalt, Version und Reihenfolge",
    ready: "Mit einer fertigen Vorlage beginnen",
    payload: "Nur die Nutzdaten",
    preview: "Vorschau anzeigen",
    version: "Version der Nutzdaten",
    ordered: "In Reihenfolge senden",
    waits: "Wartet auf",
    sent: "Genau wie gesendet",
    network: "OAuth und Zertifikat",
    tokenUrl: "Token-URL",
    clientId: "Client-ID",
    clientSecret: "Client-Secret",
    certificate: "CA-Zertifikat",
    create: "Webhook anlegen",
    save: "Änderungen speichern",
    again: /^Client-Secret: .*erneut/,
  },
};

/** A receiver with a self-signed certificate. */
async function startTlsReceiver(t) {
  const [{ cert, key }, requests] = [await newCertificate(t), []];
  const server = createServer({ cert, key }, (request, response) => {
    requests.push(request);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `https://127.0.0.1:${server.address().port}/`, cert, requests };
}

for (const [language, words] of Object.entries(WORDS)) {
  test(`in ${language}, a template, a version and order are previewed, saved and kept to`, async (t) => {
    await set(t, { retry_schedule: "{1 hour}" });
    await declare(t, "paid", { example: { euros: 1 } });
    await declare(t, "paid", { example: '{"cents": 1152921506151679042}', version: "2" });
    const [account, receiver] = [await newAccount(language), await startReceiver(503)];
    const page = await newPage(t);
    await page.goto(`${account.link}/webhooks/new`);
    assert.ok(await page.getByLabel(words.ready).isHidden());

    await page.getByText(words.body).click();
    await page.getByLabel(words.ready).selectOption(words.payload);
    await page.getByLabel(words.version).selectOption("2");
    await page.getByLabel(words.ordered).check();
    await submit(page, words.preview);
    assert.equal(await textOf(page, "#preview:focus"), '{ "cents": 1152921506151679042 }');
    assert.equal(await account.count("webhooks"), 0);
    await page.getByLabel("URL", { exact: true }).fill(receiver.url);
    await submit(page, words.create);

    for (const id of ["first", "second"]) {
      const emit = `select hookpost.emit($1, 'paid', '{"euros": 2}', $2, other_versions => $3)`;
      await row(emit, account.id, id, { 2: { cents: 200 } });
    }
    await eventually(() => account.count("deliveries", "attempts = 1"));
    const second = "select id from hookpost.deliveries where account = $1 and event_id = 'second'";
    await page.goto(`${account.link}/deliveries/${(await row(second, account.id)).id}`);
    await page.locator(`dt:text-is("${words.waits}") + dd a`).click();
    await page.getByText(words.sent).click();
    await see(page, '{"cents":200}');
    assert.deepEqual(
      receiver.requests.map(({ body }) => body),
      ['{"cents":200}'],
    );
  });

  test(`in ${language}, OAuth and a certificate get an event through, and the secret stays hidden`, async (t) => {
    const [account, page] = [await newAccount(language), await newPage(t)];
    const receiver = await startTlsReceiver(t);
    const issue = (request, response) =>
      response.json({ token_type: "Bearer", access_token: request.get("authorization").slice(6) });
    const tokenUrl = await host(express().use(issue));
    await page.goto(`${account.link}/webhooks/new`);
    await page.getByLabel("URL", { exact: true }).fill(receiver.url);
    await page.getByText(words.network).click();
    await page.getByLabel(words.tokenUrl).fill(tokenUrl);
    await page.getByLabel(words.clientId).fill("shop");
    await page.getByLabel(words.clientSecret).fill("hush");
    await page.getByLabel(words.certificate).fill(receiver.cert);
    await submit(page, words.create);

    await page.goto(new URL("settings", page.url()).href);
    assert.doesNotMatch(await page.content(), /hush/);
    await page.getByLabel("Scope").fill("events");
    await submit(page, words.save);
    assert.equal(await account.count("webhooks", "oauth ->> 'scope' = 'events'"), 1);
    await account.emit("a");
    const request = await eventually(() => receiver.requests[0]);
    assert.equal(request.headers.authorization, `Bearer ${btoa("shop:hush")}`);

    await page.getByLabel(words.tokenUrl).fill(`${tokenUrl}/other`);
    await submit(page, words.save);
    assert.match(await textOf(page, "#fault"), words.again);
    for (const label of [words.tokenUrl, words.clientId, words.certificate]) {
      await page.getByLabel(label).clear();
    }
    await submit(page, words.save);
    assert.equal(await account.count("webhooks", "oauth is null and ca_certificate is null"), 1);
  });
}

test("every ready template has a preview, also where no type is declared", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  await page.goto(`${account.link}/webhooks/new`);
  await page.getByText(WORDS.en.body).click();
  const { names } = await row("select array_agg(name) as names from hookpost.templates");

  const previews = new Set();
  for (const name of ["", ...names]) {
    await page.getByLabel(WORDS.en.ready).selectOption(name);
    await submit(page, WORDS.en.preview);
    const preview = JSON.stringify(JSON.parse(await textOf(page, "#preview")));
    assert.doesNotMatch(preview, /\{\{/);
    previews.add(preview);
  }

  assert.equal(previews.size, 7);
});

test("a new webhook's form starts from the application's defaults, which can be undone", async (t) => {
  await set(t, {
    webhook_defaults: { signing: "svix", template: "{{data}}", ordered: true, rate_limit: 5 },
  });
  const [account, receiver, page] = [await newAccount(), await startReceiver(), await newPage(t)];
  await page.goto(`${account.link}/webhooks/new`);
  assert.equal(await page.getByLabel("Template", { exact: true }).inputValue(), '"{{data}}"');

  await page.getByLabel("URL", { exact: true }).fill(receiver.url);
  await page.getByLabel("Template", { exact: true }).clear();
  await page.getByLabel("Rate limit").clear();
  await page.getByLabel(WORDS.en.ordered).uncheck();
  await submit(page, WORDS.en.create);

  const sql =
    "select signing, template, ordered, rate_limit from hookpost.webhooks where account = $1";
  const wanted = { signing: "svix", template: null, ordered: false, rate_limit: null };
  assert.deepEqual(await row(sql, account.id), wanted);
});

test("a webhook with the longest template and certificates can be edited, and nothing else changes", async (t) => {
  const [account, page, { cert }] = [await newAccount(), await newPage(t), await newCertificate(t)];
  const webhook = await account.webhook(200, {
    template: JSON.stringify(Array(600).fill({ a: [1] })),
    ca_certificate: cert.repeat(Math.floor(32_768 / cert.length)),
  });
  await page.goto(`${webhook.page}/settings`);

  await page.getByLabel("Description").fill("Billing");
  await submit(page, WORDS.en.save);

  assert.match(await textOf(page), /^Your changes are saved/);
  await follow(page, "History");
  assert.match(await textOf(page, ".entry dl"), /^Description none → Billing$/);
});
