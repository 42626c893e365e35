// A customer's way through the portal, against a real worker and mail server.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { root } from "../../verifier-wasm/tests/node/installed.ts";
import {
  declare,
  eventually,
  follow,
  freeAddress,
  newAccount,
  newPage,
  press,
  reloadUntil,
  resultOf,
  row,
  see,
  sender,
  set,
  signers,
  start,
  startReceiver,
} from "./stage.ts";

/** Starts a mail server and a worker that sends to it. The result reads the latest mail's text. */
async function startMail(t) {
  const smtp = await freeAddress();
  const script = "tests/integration/support/mail_server.py";
  const mailbox = join(sender.directory, "mailbox");
  await writeFile(mailbox, "");
  const args = [script, smtp.split(":")[1], mailbox];
  const server = start(".tools/python/bin/python", args, { cwd: root });
  t.after(server.stop);
  await server.waitFor(/listening/);
  const mail = ["--smtp-url", `smtp://${smtp}`, "--mail-from", "hooks@example.com"];
  t.after(sender.hookpost("worker", "--database-url", sender.url, ...mail).stop);
  return async () => {
    const lines = await readFile(mailbox, "utf8");
    return lines.endsWith("\n") && JSON.parse(lines.trimEnd().split("\n").at(-1)).text;
  };
}

test("create, test, fail, read the attempts, pause, follow the mail, resume, resend", async (t) => {
  const latestMail = await startMail(t);
  await set(t, { retry_schedule: "{0}", pause_after: 2 });
  const [account, receiver, page] = [await newAccount(), await startReceiver(), await newPage(t)];
  await row("select hookpost.set_account($1, contacts => '{ops@example.com}')", account.id);

  await page.goto(account.link);
  await follow(page, "New webhook");
  await page.getByLabel("URL", { exact: true }).fill(receiver.url);
  await page.getByLabel("Add or replace headers").fill("Authorization: Bearer hush");
  await press(page, "Create webhook");
  const secret = await page.locator("#secret").innerText();

  await follow(page, "Test");
  await press(page, "Send test event");
  assert.match(await resultOf(page), /HTTP 200/);
  assert.deepEqual(signers(receiver.requests[0], [secret]), [secret]);
  assert.equal(receiver.requests[0].get("authorization"), "Bearer hush");

  Object.assign(receiver, { status: 500, body: "The disk is full" });
  await account.emit("invoice.paid", '{"id": 1152921506151679042}');
  await follow(page, "Failures");
  await reloadUntil(page, receiver.url);
  await follow(page, "invoice.paid");
  await see(page, "Attempt 2");
  assert.equal(await page.getByText("The disk is full").count(), 2);
  await see(page, '"id": 1152921506151679042');
  assert.equal(await page.locator("#body").textContent(), receiver.requests[1].body);
  await follow(page, receiver.url);
  await see(page, "Failing since");

  await account.emit("invoice.voided");
  const mail = await eventually(latestMail);
  assert.match(mail, /Recover/);
  await account.emit("invoice.skipped");
  const reader = await newPage(t);
  await reader.goto(/http:\S+\/p\/\S+/.exec(mail)[0]);
  await see(reader, "Too many deliveries failed in a row");
  await follow(reader, "invoice.paid");
  await see(reader, "resume its webhook first");
  assert.ok(await reader.getByRole("button", { name: "Resend" }).isDisabled());

  receiver.status = 204;
  await follow(reader, receiver.url);
  await press(reader, "Resume");
  await see(reader, "You can now recover");
  const recoverPage = reader.url();
  await follow(reader, "Deliveries");
  await follow(reader, "invoice.paid");
  await press(reader, "Resend");
  await see(reader, "queued again");
  assert.match(await resultOf(reader), /HTTP 204/);
  assert.equal(receiver.requests.at(-1).body, receiver.requests[1].body);
  assert.equal(receiver.requests.at(-1).get("x-beepclock-attempt"), "3");

  await reader.goto(recoverPage);
  await press(reader, "Recover 2 events");
  await see(reader, "2 deliveries were queued");
  await reloadUntil(reader, "3 Succeeded");
});

test("the reference fills the form and a test, and a filter holds", async (t) => {
  await declare(t, "order.placed", {
    description: "An order came in",
    schema: { type: "object" },
    example: '{"total": 12.50}',
  });
  await declare(t, "order.shipped");
  const [account, receiver, page] = [await newAccount(), await startReceiver(), await newPage(t)];

  await page.goto(account.link);
  await follow(page, "Events");
  await see(page, "An order came in");
  await see(page, '"total": 12.50');
  const download = page.waitForEvent("download");
  await follow(page, "Download as OpenAPI");
  assert.equal((await download).suggestedFilename(), "events.json");

  await follow(page, "Webhooks");
  await follow(page, "New webhook");
  await page.getByLabel("URL", { exact: true }).fill(receiver.url);
  await page.getByLabel("order.placed").check();
  await page.getByLabel("Filter").fill('{"shop": {"id": 7}}');
  await press(page, "Create webhook");
  await follow(page, "Settings");
  await press(page, "Save changes");
  await see(page, "Your changes are saved");
  assert.ok(await page.getByLabel("order.placed").isChecked());

  await follow(page, "Test");
  await page.getByLabel("Example").selectOption({ label: "order.placed (Version 1)" });
  await press(page, "Send test event");
  assert.match(await resultOf(page), /HTTP 200/);
  assert.match(receiver.requests[0].body, /"example":\{"total":12\.50\}/);

  await account.emit("order.shipped", '{"shop": {"id": 7}}');
  await account.emit("order.placed", '{"shop": {"id": 8}}');
  await account.emit("order.placed", '{"shop": {"id": 7, "name": "Kiel"}}');
  await follow(page, "Deliveries");
  assert.equal(await page.locator("tbody tr").count(), 1);
  await follow(page, "order.placed");
  await see(page, "Kiel");
});

test("the log is filtered, searched and paged", async (t) => {
  const [account, receiver, page] = [await newAccount(), await startReceiver(), await newPage(t)];
  await row("select hookpost.create_webhook($1, $2)", account.id, receiver.url);
  await row(
    `select count(hookpost.emit($1, case when n % 9 = 0 then 'rare' else 'common' end, '{}', 'id-' || n))
     from generate_series(1, 63) n`,
    account.id,
  );
  const rows = async () => (await page.waitForLoadState(), page.locator("tbody tr").count());

  await page.goto(account.link);
  await follow(page, receiver.url);
  await reloadUntil(page, "63 Succeeded");
  await page.getByLabel("Event type").selectOption("common");
  await page.getByLabel("Status", { exact: true }).selectOption("Succeeded");
  await press(page, "Filter");
  assert.equal(await rows(), 50);
  await follow(page, "Older");
  assert.equal(await rows(), 6);

  await follow(page, "Clear");
  await page.getByLabel("Event or delivery ID").fill(" id-9 ");
  await press(page, "Filter");
  assert.equal(await rows(), 1);
  await page.getByLabel("Until (UTC)").fill("2020-01-01T00:00");
  await press(page, "Filter");
  await see(page, "No delivery matches");
});

test("by keyboard and in German: create, rotate, pause, make a key, delete", async (t) => {
  const [account, receiver] = [await newAccount("de"), await startReceiver()];
  const page = await newPage(t);
  async function tabTo(text) {
    await page.waitForLoadState();
    for (let presses = 0; presses < 60; presses++) {
      await page.keyboard.press("Tab");
      const [name, outline] = await page.evaluate(() => {
        const focused = document.activeElement;
        return [(focused.labels?.[0] ?? focused).innerText, getComputedStyle(focused).outlineStyle];
      });
      if (name.trim() === text) return assert.notEqual(outline, "none");
    }
    assert.fail(`Tab does not reach ${text}`);
  }
  async function choose(text) {
    await tabTo(text);
    await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  }
  async function confirm(opener, button) {
    await tabTo(opener);
    await page.keyboard.press("Enter");
    await choose(button);
  }

  await page.goto(account.link);
  await choose("Neuer Webhook");
  await tabTo("URL");
  await page.keyboard.type(receiver.url);
  await choose("Webhook anlegen");
  const first = await page.locator("#secret").innerText();
  await choose("Secret erneuern");
  assert.notEqual(await page.locator("#secret").innerText(), first);
  await choose("Einstellungen");
  await choose("Webhook pausieren");
  await see(page, "Von Hand pausiert");

  await choose("API-Schlüssel");
  await choose("Schlüssel erstellen");
  const headers = { authorization: `Bearer ${await page.locator("#new-key").innerText()}` };
  const useKey = async () => (await fetch(new URL("/v1/webhooks", page.url()), { headers })).status;
  assert.equal(await useKey(), 200);
  await confirm("Widerrufen …", "Endgültig widerrufen");
  assert.equal(await useKey(), 401);

  await choose("Webhooks");
  await choose(receiver.url);
  await choose("Einstellungen");
  await confirm("Löschen …", "Endgültig löschen");
  await see(page, "Noch keine Webhooks");
});
