// Nothing that was typed into a webhook's form is lost unseen, and many types fit into it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { declare, newAccount, newPage, photograph, row, see, submit, textOf } from "./stage.ts";

async function openSettings(t, fields = {}, options = {}) {
  const [account, page] = [await newAccount(), await newPage(t, options)];
  const webhook = await account.webhook(200, fields);
  await page.goto(`${webhook.page}/settings`);
  return { page, webhook };
}

test("a typed template beside a ready one is asked about, and an untouched one is replaced", async (t) => {
  const { page, webhook } = await openSettings(t, { template: { old: "{{event}}" } });
  await page.locator("#ready-template").selectOption("slack");
  await page.locator("#template").fill('{"mine": "{{id}}"}');

  await submit(page, "Save changes");

  await see(page, "also chosen the ready one “Slack”");
  assert.equal(await page.locator("#template").inputValue(), '{"mine": "{{id}}"}');
  assert.equal(await page.locator("#ready-template").inputValue(), "slack");
  await page.goto(`${webhook.page}/settings`);
  await page.locator("#ready-template").selectOption("slack");
  await submit(page, "Save changes");
  const { template, rate_limit } = await webhook.stored();
  assert.deepEqual([template.mrkdwn, rate_limit], [false, 1]);
});

test("a scope alone is refused, but one that was stored goes with its client", async (t) => {
  const { page, webhook } = await openSettings(t);
  await page.getByText("OAuth and certificate").click();
  await page.getByLabel("Scope").fill("write");
  await submit(page, "Save changes");
  await see(page, "Token URL: must be");

  const oauth = {
    token_url: webhook.receiver.url,
    client_id: "a",
    client_secret: "b",
    scope: "write",
  };
  await webhook.update({ oauth });
  await page.goto(`${webhook.page}/settings`);
  for (const label of ["Token URL", "Client ID"]) await page.getByLabel(label).fill("");
  await submit(page, "Save changes");

  assert.equal((await webhook.stored()).oauth, null);
});

test("Pause and Resume keep what was typed, unsaved, and Enter still saves", async (t) => {
  const { page, webhook } = await openSettings(t, {}, { javaScriptEnabled: false });
  await page.getByLabel("Description").fill("Typed");

  for (const [button, status] of [
    ["Pause webhook", "paused"],
    ["Resume", "paused"],
    ["Resume and send what was missed", "paused"],
  ]) {
    await submit(page, button);

    await see(page, "Your changes below are not saved yet");
    assert.equal(await page.getByLabel("Description").inputValue(), "Typed");
    const stored = await webhook.stored();
    assert.deepEqual([stored.status, stored.description], [status, null]);
  }
  await Promise.all([page.waitForEvent("load"), page.locator("#url").press("Enter")]);
  const stored = await webhook.stored();
  assert.deepEqual([stored.status, stored.description], ["paused", "Typed"]);
});

test("a header or client secret that was set elsewhere meanwhile is asked about", async (t) => {
  const { page, webhook } = await openSettings(t);
  const oauth = { token_url: webhook.receiver.url, client_id: "a", client_secret: "first" };
  await webhook.update({ oauth });
  await page.reload();
  await webhook.update({
    headers: { "x-key": "theirs", Other: "1" },
    oauth: { ...oauth, client_secret: "theirs" },
  });
  await page.locator("#headers").fill("X-Key: mine");
  await page.getByLabel("Client secret").fill("mine");

  for (const text of [
    /X-Key was changed elsewhere/,
    /^Client secret: .* it was changed elsewhere/,
  ]) {
    await submit(page, "Save changes");
    assert.match(await textOf(page, "#fault"), text);
  }
  await submit(page, "Save changes");

  await see(page, "Your changes are saved");
  assert.deepEqual((await webhook.stored()).header_names, ["Other", "X-Key"]);
  await webhook.update({ headers: { "X-Key": "theirs" } });
  await page.locator("#headers").fill("X-Second: mine");
  await submit(page, "Save changes");
  await see(page, "Your changes are saved");
});

test("the preview is of the version that the webhook gets, and of the type that is chosen", async (t) => {
  await declare(t, "paid", { example: { v: "one" } });
  await declare(t, "paid", { example: { v: "two" }, version: "2" });
  await declare(t, "sent", { example: { v: "sent" } });
  const { page } = await openSettings(t, { template: '"{{data.v}}"' });

  for (const [field, value, shown] of [
    ["#version", "", /^Preview of paid, version 1\..* "one"$/],
    ["#version", "2", /^Preview of paid, version 2\..* "two"$/],
    ["#preview-event", "sent", /^Preview of sent, version 1\..* "sent"$/],
  ]) {
    await page.locator(field).selectOption(value);
    await submit(page, "Show a preview");
    assert.match(await textOf(page, "figure:has(#preview)"), shown);
  }
});

test("300 types come in groups with a search, and a hidden tick is kept", async (t) => {
  const each = (call) =>
    row(
      `select count(hookpost.${call}('thing' || n / 10 || '.step' || n)) from generate_series(0, 299) n`,
    );
  await each("declare_event_type");
  t.after(() => each("delete_event_type"));
  const { page, webhook } = await openSettings(t, { events: ["thing3.step31"] });
  assert.ok((await page.evaluate(() => document.body.scrollHeight)) < 2500);
  await photograph(page, "many-types", { fullPage: true });

  await page.getByLabel("Search types").fill("STEP257");
  await page.getByLabel("Search types").press("Enter");
  assert.equal(await page.locator("[name=event]:visible").count(), 1);
  await page.getByLabel("thing25.step257").check();
  await submit(page, "Save changes");

  assert.deepEqual((await webhook.stored()).events.sort(), ["thing25.step257", "thing3.step31"]);
});
