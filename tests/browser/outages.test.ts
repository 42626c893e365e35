// What the pages say while events do not arrive, and before any has failed for good.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  eventually,
  follow,
  newAccount,
  newPage,
  photograph,
  row,
  see,
  submit,
  textOf,
} from "./stage.ts";

const emitMany = (account, count, key = null) =>
  row(
    `select count(hookpost.emit($1, 'a', to_jsonb(n), 'event-' || n, ordering_key => $3))
     from generate_series(1, $2::integer) n`,
    account.id,
    count,
    key,
  );

test("Failures and the list count what is being retried or was skipped", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const [failing, skipping] = [
    await account.webhook(503, { events: ["a", "b"] }),
    await account.webhook(),
  ];
  await page.goto(`${account.link}/failed`);
  await see(page, "Nothing has failed");
  await skipping.pause();
  await emitMany(account, 25);
  await eventually(async () => (await account.count("deliveries", "attempts = 1")) === 25);
  // One success makes the webhook itself look well.
  failing.receiver.status = 200;
  await account.emit("b");
  await eventually(async () => !(await failing.stored()).failing_since);
  await row("select count(hookpost.emit($1, 'c', '{}')) from generate_series(1, 1174)", account.id);
  await skipping.resume();

  for (const [name, url] of [
    ["failures", `${account.link}/failed`],
    ["list", account.link],
  ]) {
    await page.goto(url);
    await photograph(page, `outage-${name}`);

    const text = await textOf(page);
    assert.match(text, /25 deliveries are failing and being retried.*1,200 events were skipped/);
    assert.doesNotMatch(text, /Nothing has failed|Active/);
  }
});

test("deliveries behind a failing one are counted, and lead to it", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook(503, { ordered: true });
  await emitMany(account, 301, "key");
  await eventually(() => account.count("deliveries", "attempts = 1"));

  await page.goto(webhook.page);
  await photograph(page, "outage-blocked");
  await see(page, "300 deliveries wait behind one that keeps failing");
  await page.goto(`${account.link}/search?search=event-77`);

  assert.match(await textOf(page, "#results"), /waits for an earlier event.*300 deliveries wait/);
  await follow(page, "Show that one");
  await see(page, "HTTP 503");
  assert.match(await textOf(page), /Event ID event-1 /);
});

test("deliveries that a Retry-After holds are counted, with its end", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook(429);
  webhook.receiver.headers = { "Retry-After": "1800" };
  await account.emit("a");
  await eventually(() => account.count("deliveries", "attempts = 1"));
  await emitMany(account, 300);

  for (const url of [webhook.page, `${account.link}/search?search=event-77`]) {
    await page.goto(url);

    await see(page, /300 deliveries wait until .*, as the receiver asked with Retry-After/);
    const end = await page.locator("#blocked time, .troubles time").getAttribute("datetime");
    assert.equal(Math.round((Date.parse(end) - Date.now()) / 600_000), 3);
  }
});

test("Recover sends what it shows, after a new range or a wait too", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t, { timezoneId: "UTC" })];
  const webhook = await account.webhook();
  const skip = async (...numbers) => {
    await webhook.pause();
    for (const n of numbers) await account.emit("a", `${n}`);
    await webhook.resume();
  };
  await skip(1, 2);
  await page.goto(`${webhook.page}/recover`);

  await page.getByText("Recover only a part").click();
  await page.getByLabel("Until").fill("2001-01-01T00:00");
  await submit(page, "Recover 2 events");
  await see(page, "Nothing was sent yet");
  await see(page, "There is nothing to recover in this time");
  await follow(page, "Count all");
  await see(page, "Recover 2 events");
  await skip(3);
  await submit(page, "Recover 2 events");

  await see(page, "2 deliveries were queued");
  await account.settled();
  assert.deepEqual(
    webhook.receiver.requests.map(({ body }) => JSON.parse(body).data).sort(),
    [1, 2],
  );
});

test("what a pause has cut off is counted again by Recover, and on the list", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook(503, { ordered: true });
  await emitMany(account, 4, "key");
  await eventually(() => account.count("deliveries", "attempts = 1"));
  await page.goto(`${webhook.page}/recover`);
  await webhook.pause();
  await webhook.resume();

  await submit(page, "Recover one event");

  await see(page, "Nothing was sent yet");
  await see(page, "Recover 4 events");
  await page.goto(account.link);
  await see(page, "4 deliveries have failed, and can be recovered");
});
