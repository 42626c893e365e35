// What a reader looks for is in view, or can be reached.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  declare,
  eventually,
  follow,
  newAccount,
  newPage,
  passTime,
  PHONE,
  photograph,
  resultOf,
  row,
  see,
  set,
  startReceiver,
  submit,
  textOf,
} from "./stage.ts";

async function assertInView(page, selector) {
  const { y, height } = await page.locator(selector).first().boundingBox();
  assert.ok(y >= 0 && y + height <= page.viewportSize().height, `${selector} is at ${y}`);
}

test("on a phone, a test's result is in view and its example stays chosen", async (t) => {
  for (const event of ["a", "b"]) await declare(t, event, { example: { event } });
  const [account, page] = [await newAccount(), await newPage(t, PHONE)];
  const webhook = await account.webhook();
  await page.goto(`${webhook.page}/test`);

  await page.getByLabel("Example").selectOption("b (Version 1)");
  await submit(page, "Send test event");
  assert.match(await resultOf(page), /HTTP 200/);

  await photograph(page, "tested-phone");
  await assertInView(page, "#result .badge");
  assert.equal(await page.locator("#example :checked").textContent(), "b (Version 1)");
});

test("on a phone, the next page and a resend's result are in view, and labels stand apart", async (t) => {
  const [account, page] = [await newAccount("de"), await newPage(t, PHONE)];
  const webhook = await account.webhook();
  await row("select count(hookpost.emit($1, 'a', '{}')) from generate_series(1, 60)", account.id);
  await account.settled();
  // Only then do labels have both the day and the hour.
  await passTime("3 days");
  await page.goto(webhook.page);

  const edges = await page.locator(".labels time:visible").evaluateAll((labels) =>
    labels.flatMap((label) => {
      const text = document.createRange();
      text.selectNodeContents(label);
      const { left, right } = text.getBoundingClientRect();
      return [left, right];
    }),
  );
  assert.ok(edges.length >= 4 && edges.at(-1) <= PHONE.viewport.width, `${edges}`);
  assert.deepEqual(
    edges,
    edges.toSorted((a, b) => a - b),
  );

  await Promise.all([page.waitForEvent("load"), follow(page, "Ältere")]);
  await assertInView(page, "tbody tr");
  await follow(page, "a");
  await submit(page, "Erneut senden");
  assert.match(await resultOf(page), /HTTP 200/);
  await photograph(page, "resent-phone");
  await assertInView(page, "#result .badge");
});

test("the reference of 50 types has an index, a link to each, and the envelope", async (t) => {
  for (let n = 1; n <= 50; n++) await declare(t, `shop/type:${n}`, { example: { n } });
  const [account, page] = [await newAccount(), await newPage(t, PHONE)];
  await page.goto(`${account.link}/events`);

  assert.equal(await page.locator("#index a", { hasText: "shop/" }).count(), 50);
  assert.match(await textOf(page, "#envelope"), /X-BeepClock-Signature.*"occurredAt":.*"data":/i);
  await follow(page, "shop/type:37");

  await assertInView(page, ":target h2");
  assert.match(await textOf(page, ":target"), /"n": 37/);
});

test("the operator reaches each of 127 failing webhooks", async (t) => {
  await set(t, { retry_schedule: "{1 hour}" });
  const [account, receiver, page] = [
    await newAccount(),
    await startReceiver(503),
    await newPage(t),
  ];
  // An account cannot have so many.
  const accounts = "(select $1 || n as id from generate_series(1, 127) n) account";
  await row(
    `select count(hookpost.create_webhook(id, $2)) from ${accounts}`,
    account.id,
    receiver.url,
  );
  t.after(() => row(`select count(hookpost.delete_account(id)) from ${accounts}`, account.id));
  await row(`select count(hookpost.emit(id, 'a', '{}')) from ${accounts}`, account.id);
  const failing = "select from hookpost.webhooks where url = $1 having count(failing_since) = 127";
  await eventually(() => row(failing, receiver.url));
  await page.goto((await row("select hookpost.operator_link() as link")).link);
  await see(page, "None has failed for good yet");

  const listed = [];
  const next = page.locator("#failing").getByRole("link", { name: "Next page" });
  for (;;) {
    listed.push(...(await page.locator("#failing .lead", { hasText: account.id }).allInnerTexts()));
    if (!(await next.isVisible())) break;
    await Promise.all([page.waitForEvent("load"), next.click()]);
  }

  assert.deepEqual([listed.length, new Set(listed).size], [127, 127]);
});
