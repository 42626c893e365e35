// What the pages say of secrets and keys is what the requests carry.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  eventually,
  follow,
  newAccount,
  newPage,
  row,
  see,
  signers,
  submit,
  textOf,
} from "./stage.ts";

test("after rotating, a delivery has both signatures and a test the new one alone", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const { receiver, secret: old, ...webhook } = await account.webhook();
  await page.goto(`${webhook.page}/signing`);

  await submit(page, "Rotate secret");
  const secret = await textOf(page, "#secret");
  await see(page, "An older secret also signs deliveries, but not test events");
  await follow(page, "Test");
  await see(page, "A test is signed with the newest secret alone");
  await submit(page, "Send test event");
  await account.emit("a");

  await eventually(() => receiver.requests.length === 2);
  const signed = receiver.requests.map((request) => signers(request, [old, secret]));
  assert.deepEqual(signed, [[secret], [old, secret]]);
});

test("rotating under Ed25519 names the new public key", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook(200, { signing: "ed25519" });
  async function publicKey() {
    await eventually(async () => {
      await page.goto(`${webhook.page}/signing`);
      return page.locator("#public-key").count();
    });
    return textOf(page, "#public-key");
  }
  const old = await publicKey();
  await see(page, "The public key is replaced too");

  await submit(page, "Rotate secret");

  await see(page, "The secret and the public key are replaced");
  assert.ok(!(await textOf(page)).includes(old));
  const current = await publicKey();
  assert.match(current, /^whpk_/);
  assert.notEqual(current, old);
});

test("the fifth rotation is told that it ends the oldest secret", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const { receiver, secret, ...webhook } = await account.webhook();
  const secrets = [secret];
  await page.goto(`${webhook.page}/signing`);

  for (const rotation of [1, 2, 3, 4, 5]) {
    assert.equal(/Rotating again ends the oldest/.test(await textOf(page)), rotation === 5);
    await submit(page, "Rotate secret");
    secrets.push(await textOf(page, "#secret"));
  }

  await account.emit("a");
  const request = await eventually(() => receiver.requests[0]);
  assert.deepEqual(signers(request, secrets), secrets.slice(1));
});

test("the advice for a secret that does not fit a scheme leads to that scheme", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook(200, { secret: "a secret from the sender before" });
  async function chooseStandard() {
    await page.goto(`${webhook.page}/settings`);
    await page.getByRole("radio", { name: /^Standard Webhooks/ }).check();
    await submit(page, "Save changes");
  }

  await chooseStandard();
  assert.match(await textOf(page, "#fault"), /^Signing scheme: .*rotate it and choose “At once”/);
  await row("select hookpost.rotate_secret($1)", webhook.id);
  await chooseStandard();
  assert.match(await textOf(page, "#fault"), /an older one .* still signs.*“At once”/);
  await follow(page, "Signing");
  await page.getByLabel("The old secret stops signing").selectOption("At once");
  await submit(page, "Rotate secret");
  await chooseStandard();

  assert.equal((await webhook.stored()).signing, "standard");
});
