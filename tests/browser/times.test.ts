// Times are in the reader's zone, with UTC at hand.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, newAccount, newPage, row, see, submit } from "./stage.ts";

/** It is 5:30 ahead all year. */
const timezoneId = "Asia/Kolkata";
const there = (time) => new Date(time + 5.5 * 3_600_000).toISOString();

for (const [language, choice] of [
  ["en", "Show times in UTC"],
  ["de", "Zeiten in UTC anzeigen"],
]) {
  test(`in ${language}, a time is in the reader's zone until they choose UTC`, async (t) => {
    const [account, page] = [await newAccount(language), await newPage(t, { timezoneId })];
    await page.goto(`${(await account.webhook()).page}/history`);
    const time = page.locator("time");
    const stored = await time.getAttribute("datetime");
    const inUtc = new RegExp(`${stored.slice(11, 19)} UTC$`);

    assert.match(
      await time.innerText(),
      new RegExp(`${there(Date.parse(stored)).slice(11, 19)} GMT\\+5:30$`),
    );
    assert.match(await time.getAttribute("title"), inUtc);
    await page.getByLabel(choice).check();
    assert.match(await time.innerText(), inUtc);
    await page.reload();
    assert.match(await time.innerText(), inUtc);
  });
}

test("a time is typed in the zone that its label names", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t, { timezoneId })];
  const webhook = await account.webhook();
  await webhook.pause();
  await account.emit("a");
  await page.goto(`${webhook.page}/recover`);
  const anHourAgo = Date.now() - 3_600_000;

  await page.getByText("Recover only a part").click();
  await page.getByLabel(/^From \(Asia\//).fill(there(anHourAgo).slice(0, 16));
  await submit(page, "Count these");

  await see(page, "Recover one event");
  assert.equal(await page.getByLabel("From").inputValue(), there(anHourAgo).slice(0, 16));
  await page.getByLabel("Show times in UTC").check();
  const inUtc = new Date(anHourAgo).toISOString().slice(0, 16);
  assert.equal(await page.getByLabel("From (UTC)").inputValue(), inUtc);
});

test("without scripts, times are in UTC and forms work", async (t) => {
  const account = await newAccount();
  const page = await newPage(t, { timezoneId, javaScriptEnabled: false });
  await page.goto(`${(await account.webhook()).page}/signing`);

  await submit(page, "Rotate secret");

  assert.match(await page.locator("time").innerText(), / UTC$/);
});

test("the chart's bars are the reader's days, or else UTC's", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t, { timezoneId })];
  const webhook = await account.webhook();
  for (const id of ["late", "early"]) await account.emit("a", "{}", id);
  await account.settled();
  // Twenty days ago, on either side of midnight there, and on one day in UTC.
  await row(
    `update hookpost_private.deliveries d
     set created_at = date_trunc('day', now() - interval '20 days', 'UTC') + case e.id when 'late' then interval '18:20' else '18:40' end
     from hookpost_private.events e, hookpost_private.webhooks w where e.seq = d.event and w.key = d.webhook and w.id = $1`,
    webhook.id,
  );
  const starts = () =>
    page
      .locator(".plot g:has(.succeeded) time")
      .evaluateAll((times) => times.map((time) => time.dateTime.slice(11, 16)));

  await page.goto(webhook.page);
  await see(page, /Time zone: Asia/);
  assert.deepEqual(await starts(), ["18:30", "18:30"]);

  await page.getByLabel("Show times in UTC").check();
  await see(page, "Time zone: UTC");
  assert.deepEqual(await starts(), ["00:00"]);
});

test("From and Until in the same minute find that minute", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t, { timezoneId })];
  const webhook = await account.webhook();
  await account.emit("a", "{}", "wanted");
  const stored = "select created_at from hookpost.deliveries where account = $1";
  const time = (await eventually(() => row(stored, account.id))).created_at.getTime();
  await page.goto(webhook.page);

  for (const [typed, count] of [
    [time, 1],
    [time - 60_000, 0],
  ]) {
    for (const label of ["From", "Until"])
      await page.getByLabel(label).fill(there(typed).slice(0, 16));
    await submit(page, "Filter");
    assert.equal(await page.getByText("wanted").count(), count);
  }
});
