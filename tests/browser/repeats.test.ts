// Each form acts once, and a repeat shows the first result.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  newAccount,
  newPage,
  press,
  resultOf,
  row,
  see,
  set,
  startReceiver,
  submit,
  textOf,
} from "./stage.ts";

/**
 * A double click whose first request has got through. Two real clicks would race, and Chromium
 * often drops the first request before it is sent.
 */
async function submitTwice(page, button) {
  const repeat = async (route) => {
    const headers = await route.request().allHeaders();
    await Promise.all([1, 2].map(() => route.fetch({ headers, maxRedirects: 0 })));
    await route.continue();
  };
  await page.route("**", repeat, { times: 1 });
  await submit(page, button);
}

test("Create, Rotate, Send and Delete act once", async (t) => {
  const [account, receiver, page] = [await newAccount(), await startReceiver(), await newPage(t)];

  await page.goto(`${account.link}/webhooks/new`);
  await page.getByLabel("URL", { exact: true }).fill(receiver.url);
  await submitTwice(page, "Create webhook");
  await see(page, "The webhook is created");
  assert.equal(await account.count("webhooks"), 1);

  await submitTwice(page, "Rotate secret");
  await see(page, "The secret is replaced");
  assert.equal(await account.count("webhook_changes", "action = 'rotated'"), 1);

  await page.goto(new URL("test", page.url()).href);
  await submitTwice(page, "Send test event");
  assert.match(await resultOf(page), /HTTP 200/);
  assert.equal(receiver.requests.length, 1);

  await page.goto(new URL("settings", page.url()).href);
  await page.getByText("Delete…").click();
  await submitTwice(page, "Delete for good");
  await see(page, "The webhook is deleted");
});

test("a key is made once, a reload shows the same, and it is revoked once", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  await page.goto(`${account.link}/keys`);

  await submitTwice(page, "Create key");
  const key = await textOf(page, "#new-key");
  await page.reload();

  assert.equal(await textOf(page, "#new-key"), key);
  assert.equal(await account.count("api_keys"), 1);
  await page.getByText("Revoke…").click();
  await submitTwice(page, "Revoke for good");
  await see(page, "The key is revoked");
});

test("a repeated Recover reports the first one's count", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook();
  await webhook.pause();
  for (const event of ["a", "b"]) await account.emit(event);
  await page.goto(webhook.page);

  await submitTwice(page, "Resume");
  await submitTwice(page, "Recover 2 events");

  await see(page, "2 deliveries were queued");
  await account.settled();
  assert.equal(webhook.receiver.requests.length, 2);
});

test("Resend sends once, also from a stale page, which then shows the first result", async (t) => {
  await set(t, { retry_schedule: "{}" });
  const [account, page, stale] = [await newAccount(), await newPage(t), await newPage(t)];
  const { id, receiver } = await account.webhook(500);
  await account.emit("a");
  await account.settled();
  const delivery = await row("select id from hookpost.deliveries where webhook_id = $1", id);
  for (const tab of [page, stale]) await tab.goto(`${account.link}/deliveries/${delivery.id}`);
  receiver.status = 204;

  await submitTwice(page, "Resend");
  await press(stale, "Resend");

  await see(stale, "It was not sent once more");
  for (const tab of [page, stale]) assert.match(await resultOf(tab), /Attempt 2 HTTP 204/);
  assert.equal(receiver.requests.length, 2);
});
