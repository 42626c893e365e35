// What a webhook has missed, and getting all of it.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  eventually,
  follow,
  newAccount,
  newPage,
  passTime,
  photograph,
  row,
  see,
  set,
  submit,
  textOf,
} from "./stage.ts";

const numbers = (requests) =>
  requests.map((request) => JSON.parse(request.body).data.n).sort((a, b) => a - b);

test("an outage of six days that ends in a pause is recovered whole by the preset", async (t) => {
  await set(t, { retry_schedule: "{}", pause_after: 10 });
  const [account, page] = [await newAccount(), await newPage(t)];
  const { receiver, ...webhook } = await account.webhook();
  await account.emit("a", { n: 0 });
  await account.settled();
  receiver.status = 503;
  const missed = Array.from({ length: 13 }, (_, index) => index + 1);
  for (const n of missed) {
    await account.emit("a", { n }, `event-${n}`);
    await account.settled();
    if (n === 10) await eventually(async () => (await webhook.stored()).status === "paused");
    if (n % 2 === 0) await passTime("1 day");
  }
  Object.assign(receiver, { status: 200, requests: [] });

  await page.goto(webhook.page);
  await photograph(page, "outage");
  const counts = /^13 events were missed since .* Failed: 10 Skipped in a pause: 3$/;
  assert.match(await textOf(page, "#missed"), counts);
  const since = await page.locator("#missed time").getAttribute("datetime");
  assert.equal(Math.round((Date.now() - Date.parse(since)) / 86_400_000), 6);
  await submit(page, "Resume");
  assert.match(
    await textOf(page, "#counts"),
    /Failed 10 Waiting for a retry 0 Skipped in a pause 3/,
  );
  assert.deepEqual(receiver.requests, []);
  await submit(page, "Recover 13 events");

  await see(page, "13 deliveries were queued");
  await account.settled();
  assert.deepEqual(numbers(receiver.requests), missed);
  await page.reload();
  assert.doesNotMatch(await textOf(page), /missed/);
});

test("after resuming in SQL and recovering a part, the rest is still offered", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t, { timezoneId: "UTC" })];
  const { receiver, ...webhook } = await account.webhook();
  await webhook.pause();
  for (const n of [1, 2]) await account.emit("a", { n });
  await passTime("2 days");
  await account.emit("a", { n: 3 });
  await webhook.resume();
  await page.goto(webhook.page);
  await see(page, "3 events were missed");

  await follow(page, "Recover");
  await page.getByText("Recover only a part").click();
  const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 16);
  await page.getByLabel("From").fill(yesterday);
  await submit(page, "Count these");
  await submit(page, "Recover one event");
  await account.settled();
  assert.deepEqual(numbers(receiver.requests), [3]);

  await see(page, "2 events were missed");
  await follow(page, "Recover");
  await submit(page, "Recover 2 events");
  await account.settled();
  assert.deepEqual(numbers(receiver.requests), [1, 2, 3]);
});

test("Recover says what a new filter and new event types leave out", async (t) => {
  await set(t, { retry_schedule: "{}" });
  const [account, page] = [await newAccount(), await newPage(t)];
  const { receiver, ...webhook } = await account.webhook(500);
  for (const n of [1, 2, 3]) await account.emit("a", { n });
  await account.settled();
  await webhook.pause();
  await account.emit("b", { n: 2 });
  await webhook.resume();
  await webhook.update({ filter: { n: 2 }, events: ["a"] });
  Object.assign(receiver, { status: 200, requests: [] });

  await page.goto(`${webhook.page}/recover`);

  await see(page, "the present filter excludes them: 2");
  await see(page, "no longer subscribes to their type: 1");
  await submit(page, "Recover one event");
  await account.settled();
  assert.deepEqual(numbers(receiver.requests), [2]);
});

test("a failing webhook whose URL is mended says so, until a delivery decides", async (t) => {
  await set(t, { retry_schedule: "{1 hour}" });
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook(404);
  await account.emit("a");
  await eventually(async () => (await webhook.stored()).failing_since);
  await page.goto(`${webhook.page}/settings`);
  await see(page, "Failing since");

  await page.getByLabel("URL", { exact: true }).fill(`${webhook.receiver.url}/mended`);
  await submit(page, "Save changes");
  await see(page, "The new URL has not been tried yet");
  assert.doesNotMatch(await textOf(page), /Failing|in a row/);

  webhook.receiver.status = 200;
  await follow(page, "Recover");
  await see(page, "Recover one event");
  assert.match(await textOf(page, "#counts"), /Waiting for a retry 1/);
  await submit(page, "Recover one event");
  await account.settled();
  await page.reload();
  assert.equal(await textOf(page, ".heading .badge"), "Active");
  const { id } = await row("select id from hookpost.deliveries where account = $1", account.id);
  await page.goto(`${account.link}/deliveries/${id}`);
  assert.match(
    await textOf(page),
    /Attempt 2 .*Sent to \S+\/mended .*Attempt 1 .*Sent to \S+\/hooks /,
  );
});

test("a receiver that has lost events gets those of a time again", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t, { timezoneId: "Asia/Tokyo" })];
  await account.webhook(200, { events: "{none}" });
  await account.emit("invoice.paid", { n: 0 });
  await passTime("3 days");
  await account.emit("invoice.paid", { n: 1 });
  const { receiver, ...webhook } = await account.webhook();
  await account.emit("invoice.paid", { n: 2 });
  await account.emit("user.made", { n: 3 });
  await account.settled();
  receiver.requests = [];

  await page.goto(`${webhook.page}/recover`);
  await follow(page, "Replay events");
  await page.getByLabel("Only these event types").fill(' ["invoice.*"] ');
  await submit(page, "Replay these events");
  assert.match(await textOf(page, "#fault"), /must be given/);
  const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 16);
  await page.getByLabel("From").fill(yesterday);
  await photograph(page, "replay");
  await submit(page, "Replay these events");

  await see(page, "2 deliveries were queued");
  await account.settled();
  assert.deepEqual(numbers(receiver.requests), [1, 2]);
  await follow(page, "History");
  assert.match(
    await textOf(page, ".entry"),
    /^Replayed by support .* invoice.\* Deliveries queued 2 From/,
  );
});

test("cancelling the delivery that blocks a key lets the others go", async (t) => {
  await set(t, { retry_schedule: "{1 hour}" });
  const [account, page] = [await newAccount(), await newPage(t)];
  const { receiver, ...webhook } = await account.webhook(500, { ordered: true });
  for (const n of [1, 2, 3]) await account.emit("a", { n });
  await eventually(() => account.count("deliveries", "error = 'HTTP 500'"));
  Object.assign(receiver, { status: 200, requests: [] });

  await page.goto(webhook.page);
  await follow(page, "Show that one");
  await photograph(page, "blocker");
  await submit(page, "Cancel this delivery");

  assert.match(await textOf(page), /The delivery was cancelled.*Cancelled. Before that: HTTP 500/);
  await account.settled();
  assert.deepEqual(numbers(receiver.requests), [2, 3]);
});
