// The example of docs/guides/settings-page.md, with only the application's rights.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import express from "express";
import pg from "pg";

import { webhookSettings } from "../../examples/settings-page/routes.ts";
import {
  host,
  newAccount,
  newPage,
  row,
  sender,
  signers,
  startReceiver,
  submit,
  textOf,
} from "./stage.ts";

await row("create role shop");
await row("select hookpost.grant_access('shop', 'app')");
const pool = new pg.Pool({ connectionString: sender.url, options: "-c role=shop" });
// The database may stop before the pool has ended.
pool.on("error", () => {});
after(() => pool.end());
const settings = webhookSettings(pool, (request) => request.get("x-signed-in-as"));
const address = `${await host(express().use("/settings", settings))}/settings`;

async function signIn(t) {
  const account = await newAccount();
  const page = await newPage(t, { extraHTTPHeaders: { "x-signed-in-as": account.id } });
  await page.goto(address);
  const save = async (label, value, button) => {
    await page.getByLabel(label).fill(value);
    await submit(page, button);
    return textOf(page);
  };
  return { account, page, save };
}

test("a customer saves a URL, sets a token, rotates the secret and resends a delivery", async (t) => {
  const [{ account, page, save }, receiver] = [await signIn(t), await startReceiver()];

  assert.match(await save("URL", "https://<b>x", "Save"), /url: .*<b>x/);
  const [secret] = /whsec_\S+/.exec(await save("URL", receiver.url, "Save"));
  assert.doesNotMatch(await save("URL", receiver.url, "Save"), /whsec_/);
  assert.match(await save("Token", "hunter2", "Set token"), /Token \(set\)/);
  assert.match(await save("URL", receiver.url, "Save"), /Token \(set\)/);
  assert.equal(await account.count("webhooks"), 1);

  await account.emit("invoice.paid");
  await account.settled();
  await submit(page, "New secret");
  const [rotated] = /whsec_\S+/.exec(await textOf(page));
  assert.match(await textOf(page), /invoice.paid: succeeded/);
  await submit(page, "Resend");
  await account.settled();

  assert.deepEqual(
    receiver.requests.map((request) => [
      request.get("authorization"),
      signers(request, [secret, rotated]),
    ]),
    [
      ["Bearer hunter2", [secret]],
      ["Bearer hunter2", [secret, rotated]],
    ],
  );
  assert.match(await save("URL", `${receiver.url}/new`, "Save"), /Token \(none\)/);
});

test("another account's ids are unknown", async (t) => {
  const [owner, { page }] = [await newAccount(), await signIn(t)];
  const { receiver, ...webhook } = await owner.webhook();
  await owner.emit("invoice.paid");
  await owner.settled();
  const delivery = await row("select id from hookpost.deliveries where account = $1", owner.id);

  for (const path of [
    `/webhooks/${webhook.id}/token`,
    `/webhooks/${webhook.id}/secret`,
    `/deliveries/${delivery.id}/resend`,
    "/deliveries/7/resend",
  ]) {
    const answer = await page.request.post(address + path, { form: { token: "stolen" } });
    assert.equal(answer.status(), 404, path);
  }

  await owner.settled();
  assert.deepEqual([(await webhook.stored()).header_names, receiver.requests.length], [[], 1]);
});

test("the guide shows the routes as they are", () => {
  const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  assert.ok(
    read("docs/guides/settings-page.md").includes(read("examples/settings-page/routes.ts")),
  );
});
