// Reading and copying: requests, the event reference and the history.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  copied,
  declare,
  follow,
  newAccount,
  newPage,
  photograph,
  resultOf,
  row,
  see,
  submit,
  textOf,
} from "./stage.ts";

test("a delivery shows the body of its time in colour, and copies its exact bytes", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const fields = { template: { was: "{{data}}" }, headers: { "X-Key": "hush" } };
  const { receiver, ...webhook } = await account.webhook(200, fields);
  await account.emit("a", '{"n": 1152921506151679042.10, "s": "a  <b>"}', "one");
  await account.settled();
  await webhook.update({ template: null, headers: null, url: `${receiver.url}/new` });

  await page.goto(`${account.link}/search?search=one`);
  assert.equal(await textOf(page, ".entry .split a"), receiver.url);
  await see(page, `URL is now ${receiver.url}/new`);
  await follow(page, "Show the delivery");

  const [request] = receiver.requests;
  assert.equal(await copied(page, "Request body"), request.body);
  assert.equal(await copied(page, "Delivery ID"), request.get("x-beepclock-delivery"));
  assert.equal(await textOf(page, "#request .json-constant"), "1152921506151679042.10");
  const colors = await page
    .locator("#request pre span")
    .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
  assert.equal(new Set(colors).size, 3);
  assert.match(await textOf(page, "#request .headers"), /X-BeepClock-Attempt 1 .*X-Key hidden$/);
  assert.doesNotMatch(await page.content(), /hush/);
});

test("without script there is no Copy button, and the rest is there", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t, { javaScriptEnabled: false })];

  await page.goto(`${(await account.webhook()).page}/signing?reveal=true`);

  await see(page, "createHmac");
  assert.equal(await page.locator("button.copy:visible").count(), 0);
});

test("the reference has fields, Markdown and a search, and sends an example", async (t) => {
  const schema = {
    required: ["id"],
    properties: {
      id: { type: "integer", description: "The **number**" },
      payer: { $ref: "#/$defs/Payer", nullable: true },
    },
    $defs: { Payer: { type: "object", properties: { kind: { enum: ["firm", "person"] } } } },
  };
  const description =
    "Paid *in full*. [More](https://example.com/) [x](javascript:alert(1)) <img src=x>";
  await declare(t, "invoice.paid", { description, schema, example: { id: 7 } });
  for (let n = 10; n < 35; n++) await declare(t, `entry.step${n}`);
  const [account, page] = [await newAccount(), await newPage(t, { javaScriptEnabled: false })];
  const { receiver } = await account.webhook(200, { template: { id: "{{data.id}}" } });
  await page.goto(`${account.link}/events`);
  await follow(page, "invoice.paid");
  await see(page, "Previous page");

  await page.getByLabel("Search types").fill(" FULL invoice.* ");
  await submit(page, "Find");

  assert.equal(await page.locator("article").count(), 1);
  assert.equal(
    await textOf(page, ".fields tbody"),
    'id required integer The number payer object | null payer.kind "firm" "person"',
  );
  assert.equal(await textOf(page, ".prose"), "Paid in full. More x <img src=x>");
  assert.deepEqual(await page.locator(".prose :is(a, em, img)").allInnerTexts(), [
    "in full",
    "More",
  ]);
  await submit(page, "Send as a test");
  assert.match(await resultOf(page), /HTTP 200/);
  await photograph(page, "test-of-example", { fullPage: true });
  assert.equal(await page.locator("#body").textContent(), receiver.requests[0].body);
  assert.match(
    await textOf(page, "#request"),
    /template’s paths into the data find nothing.*X-BeepClock-Event webhook\.test/,
  );
});

test("History says what became of headers, the template and OAuth", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook(200, { headers: { Gone: "1", Turned: "1" } });
  const oauth = { token_url: `${webhook.receiver.url}/token`, client_id: "a", client_secret: "b" };
  const { template } = await row("select template from hookpost.templates where name = 'discord'");

  for (const [changes, words] of [
    [
      { headers: { Turned: "2", New: "1" } },
      /Custom headers Gone was removed\. New was added\. Turned got a new value\.$/,
    ],
    [{ template }, /Template the ready one “Discord” Show the template$/],
    [{ template: { a: 1 } }, /Template changed Show the template$/],
    [{ template: null }, /Template removed, so the usual body is sent/],
    [
      { oauth },
      /UTC OAuth turned on Token URL \S+\/token Client ID a Send the ID and secret In a Basic header$/,
    ],
    [
      { oauth: { ...oauth, client_secret: null, scope: "write", auth: "post" } },
      /UTC Scope none → write Send the ID and secret In a Basic header → In the body$/,
    ],
    [{ oauth: null }, /UTC OAuth turned off$/],
  ]) {
    await webhook.update(changes);
    await page.goto(`${webhook.page}/history`);

    assert.match(await textOf(page, ".entry"), words);
  }
  await photograph(page, "history-in-words", { fullPage: true });
});

test("a large type is brief among others, and whole on its own page", async (t) => {
  const fields = (count, schema) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, schema]));
  await declare(t, "large", {
    schema: { properties: fields(10, { properties: fields(10, { type: "string" }) }) },
  });
  await declare(t, "larger");
  const [account, page] = [await newAccount(), await newPage(t)];
  await page.goto(`${account.link}/events?search=large`);
  assert.equal(await page.locator(".fields tbody tr").count(), 10);

  await Promise.all([page.waitForEvent("load"), follow(page, "Show all of this type")]);

  assert.equal(await page.locator(".fields tbody tr").count(), 110);
});
