// Where a webhook sends: the form shows what that needs, and loses nothing. Every URL is of this machine.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  copied,
  eventually,
  newAccount,
  newPage,
  press,
  row,
  see,
  set,
  startReceiver,
  submit,
  textOf,
} from "./stage.ts";

const QUEUE = "http://127.0.0.1:1/123456789012/orders";
const SQS = {
  service: "sqs",
  region: "eu-west-1",
  access_key_id: "AKIA1",
  secret_access_key: "hush",
};
const PRINCIPAL = "arn:aws:iam::999999999999:role/worker";

const choose = (page, name) => page.getByRole("radio", { name }).check();
const save = (page) => submit(page, "Save changes");
const fill = async (page, values) => {
  for (const [name, value] of Object.entries(values))
    await page.locator(`[name=${name}]`).fill(value);
};

async function openSettings(t, fields) {
  const [account, page] = [await newAccount(), await newPage(t)];
  const webhook = await account.webhook(200, fields);
  await page.goto(`${webhook.page}/settings`);
  return { page, webhook };
}

test("without a script and by keyboard, each destination shows its own fields", async (t) => {
  const [account, page] = [await newAccount(), await newPage(t, { javaScriptEnabled: false })];
  await page.goto(`${account.link}/webhooks/new`);
  for (const summary of await page.locator(".options > summary").all()) await summary.click();
  const names =
    "chat url region event_bus endpoint access_key_id headers signing batch_size token_url";
  await page.locator("[name=destination]:checked").focus();

  for (const wanted of [
    "url headers signing batch_size token_url",
    "chat url token_url",
    "url region access_key_id signing batch_size",
    "region event_bus endpoint access_key_id batch_size",
    "url region access_key_id headers batch_size",
  ]) {
    const shown = [];
    for (const name of names.split(" ")) {
      if (await page.locator(`[name=${name}]`).first().isVisible()) shown.push(name);
    }
    assert.equal(shown.join(" "), wanted);
    await page.keyboard.press("ArrowDown");
  }
});

test("a role's policies are filled in and copied before the webhook exists", async (t) => {
  await set(t, { aws_principal: PRINCIPAL });
  const [account, page] = [await newAccount(), await newPage(t)];
  const role_arn = "arn:aws:iam::123456789012:role/webhooks";
  await page.goto(`${account.link}/webhooks/new`);
  await choose(page, "Amazon SQS");
  await choose(page, "With a role");
  await fill(page, { url: QUEUE, region: "eu-west-1", role_arn });

  await page.getByText("Policies to copy").click();
  await submit(page, "Fill in the policy");

  const { id } = await row(
    "select aws_external_id as id from hookpost.accounts where id = $1",
    account.id,
  );
  assert.deepEqual(JSON.parse(await copied(page, "Permission policy")).Statement, [
    {
      Effect: "Allow",
      Action: "sqs:SendMessage",
      Resource: "arn:aws:sqs:eu-west-1:123456789012:orders",
    },
  ]);
  assert.deepEqual(JSON.parse(await copied(page, "Trust policy")).Statement, [
    {
      Effect: "Allow",
      Principal: { AWS: PRINCIPAL },
      Action: "sts:AssumeRole",
      Condition: { StringEquals: { "sts:ExternalId": id } },
    },
  ]);
  assert.equal(await copied(page, "External ID"), id);
  assert.equal(await account.count("webhooks"), 0);
  await submit(page, "Create webhook");
  assert.equal(await account.count("webhooks", `aws ->> 'role_arn' = '${role_arn}'`), 1);
});

test("a chat gets its service's message, which changes and goes with the choice", async (t) => {
  const [account, receiver, page] = [await newAccount(), await startReceiver(), await newPage(t)];
  await page.goto(`${account.link}/webhooks/new`);
  await choose(page, "A chat");
  await page.locator("#chat").selectOption("Slack");
  await fill(page, { url: receiver.url });
  await submit(page, "Create webhook");

  await account.emit("invoice.paid");
  assert.equal(
    JSON.parse((await eventually(() => receiver.requests[0])).body).text,
    "invoice.paid",
  );
  assert.equal(await page.locator("[name=destination]:checked").inputValue(), "chat");
  assert.equal(await page.locator("#chat").inputValue(), "slack");
  await page.locator("#chat").selectOption("Discord");
  await save(page);
  assert.equal(await account.count("webhooks", "template ? 'embeds'"), 1);
  await choose(page, "HTTPS");
  await save(page);
  assert.equal(await account.count("webhooks", "template is null"), 1);
});

test("a chat with a message and a header of its own opens as a chat, and keeps both", async (t) => {
  const template = { blocks: [{ type: "header", text: "{{event}}" }] };
  const { page, webhook } = await openSettings(t, { template, headers: { "X-A": "1" } });
  const before = await webhook.stored();
  assert.equal(await page.locator("[name=destination]:checked").inputValue(), "chat");
  await see(page, "X-A: •••");

  await fill(page, { description: "Sales" });
  await save(page);

  assert.deepEqual(await webhook.stored(), { ...before, description: "Sales" });
});

test("switching away from AWS says what goes, and switching back still has it", async (t) => {
  const { page, webhook } = await openSettings(t, { aws: SQS });
  await fill(page, { secret_access_key: "typed" });
  await choose(page, "HTTPS");

  await save(page);

  assert.match(
    await textOf(page, "#fault"),
    /^Send to: .*Region, Access key ID, Secret access key\./,
  );
  assert.equal((await webhook.stored()).aws.service, "sqs");
  await choose(page, "Amazon SQS");
  assert.equal(await page.getByLabel("Secret access key").inputValue(), "typed");
  await choose(page, "HTTPS");
  await save(page);
  assert.equal((await webhook.stored()).aws, null);
});

test("a switch that is not saved keeps Resume from sending", async (t) => {
  const { page, webhook } = await openSettings(t, { aws: SQS });
  await submit(page, "Pause webhook");
  await page.goto(`${webhook.page}/settings`);
  await choose(page, "Amazon S3");

  await press(page, "Resume");

  await see(page, "The webhook is still paused");
  assert.equal(await page.locator("[name=destination]:checked").inputValue(), "s3");
});

test("an open form undoes no other change to AWS or the batches, and asks where it would", async (t) => {
  const { page, webhook } = await openSettings(t, { aws: SQS });
  await webhook.update({ batch_size: 5, aws: { ...SQS, region: "us-east-2" } });
  await page.getByText("Batches", { exact: true }).click();
  await fill(page, { batch_wait: "0.5" });
  await save(page);
  const { batch_size, batch_wait, aws } = await webhook.stored();
  assert.deepEqual([batch_size, batch_wait.milliseconds, aws.region], [5, 500, "us-east-2"]);

  await webhook.update({ batch_wait: 9, aws: { ...SQS, secret_access_key: "theirs" } });
  await fill(page, { batch_wait: "2", secret_access_key: "mine" });
  for (const text of [
    /^Send to: .*changed elsewhere to .*eu-west-1/,
    /^Wait in seconds: .*changed elsewhere to 9/,
    /^Secret access key: .* it was changed elsewhere/,
  ]) {
    await save(page);
    assert.match(await textOf(page, "#fault"), text);
  }
  await save(page);
  await see(page, "Your changes are saved");

  await fill(page, { url: QUEUE });
  await save(page);
  assert.match(await textOf(page, "[name=secret_access_key]:focus + #fault"), /Enter it again/);
});
