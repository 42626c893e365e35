// The portal among other sites: behind a proxy, in a frame, and with hostile text.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { request as forward } from "node:http";
import { test } from "node:test";

import express from "express";

import {
  copied,
  declare,
  eventually,
  follow,
  host,
  newAccount,
  newPage,
  otherSite,
  press,
  row,
  see,
  set,
  startReceiver,
} from "./stage.ts";

async function createAndDelete(page, url) {
  await follow(page, "New webhook");
  await page.getByLabel("URL", { exact: true }).fill(url);
  await press(page, "Create webhook");
  await see(page, "whsec_");
  await follow(page, "Settings");
  await page.getByText("Delete…").click();
  await press(page, "Delete for good");
  await see(page, "The webhook is deleted");
}

for (const [base, proxy, path] of [
  ["/app/hooks", "strips", "url"],
  ["/app/hooks", "keeps", "originalUrl"],
  ["/p/", "strips", "url"],
  ["/p/", "keeps", "originalUrl"],
]) {
  test(`it works under the path ${base}, which a proxy ${proxy}`, async (t) => {
    const { portal_url: portal } = await row("select portal_url from hookpost.settings");
    const app = express().use(base, (request, response) => {
      const { method, headers } = request;
      const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      request.pipe(forward(portal + request[path], { method, headers }, relay));
    });
    const prefix = (await host(app)) + base;
    await set(t, { portal_url: prefix });
    const [account, receiver, page] = [await newAccount(), await startReceiver(), await newPage(t)];
    const answers = [];
    page.on("response", (response) => answers.push([response.url(), response.status()]));

    await page.goto(account.link);
    await createAndDelete(page, receiver.url);

    assert.ok(answers.some(([url]) => url.includes("portal.css")));
    const strays = answers.filter(([url, status]) => !url.startsWith(prefix) || status >= 400);
    assert.deepEqual(strays, []);
  });
}

test("it works in an allowed origin's frame, in the guide's sandbox, and in no other", async (t) => {
  const [account, receiver, page] = [await newAccount(), await startReceiver(), await newPage(t)];
  const guide = await readFile(new URL("../../docs/guides/portal.md", import.meta.url), "utf8");
  const [sandbox] = /sandbox="[^"]+"/.exec(guide);
  const html = `<iframe src="${account.link}" ${sandbox} width="1000" height="700"></iframe>`;
  await declare(t, "invoice.paid");
  const [allowed, other] = [await otherSite(html), await otherSite(html)];
  await set(t, { portal_frame_origins: [allowed] });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.setCookieControls", { enableThirdPartyCookieRestriction: true });

  await page.goto(allowed);
  const frame = page.frameLocator("iframe");
  await createAndDelete(frame, receiver.url);
  await follow(frame, "Events");
  await Promise.all([page.waitForEvent("download"), follow(frame, "Download as OpenAPI")]);
  await follow(frame, "API keys");
  await press(frame, "Create key");
  assert.match(await copied(frame, "New key", page), /^hpk_\S+$/);
  await Promise.all([page.waitForEvent("popup"), follow(frame, "OpenAPI document")]);
  assert.deepEqual(await page.context().cookies(), []);

  const isolated = { "Cross-Origin-Opener-Policy": "same-origin" };
  const application = `${await host(express().use((_, response) => response.set(isolated).send("The application")))}/`;
  await set(t, { webhook_page_url: application });
  await frame.getByLabel("Name").fill("Typed");
  await row("select hookpost.revoke_portal_links($1, 'support')", account.id);
  await press(frame, "Create key");
  const [popup] = await Promise.all([
    page.context().waitForEvent("page"),
    follow(frame, "Continue to BeepClock"),
  ]);
  await see(popup, "The application");
  await frame.getByRole("link", { name: "Continue in this window" }).click();
  await page.waitForURL(application);
  await page.goto(allowed);
  await follow(frame, "Continue to BeepClock");
  await page.waitForURL(application);

  const blocked = page.waitForEvent("console", (m) => m.text().includes("frame-ancestors"));
  await page.goto(other);
  await blocked;
});

test("another site's form changes nothing, even with the link", async (t) => {
  const [account, receiver, page] = [await newAccount(), await startReceiver(), await newPage(t)];
  const form = `<form method="post" action="${account.link}/webhooks/new">
    <input name="url" value="${receiver.url}"><button>Go</button></form>`;

  await page.goto(await otherSite(form));
  await press(page, "Go");

  await see(page, "This link does not allow that");
  assert.equal(
    await row("select from hookpost.webhooks where account = $1", account.id),
    undefined,
  );
});

test("markup in any field shows as text", async (t) => {
  const markup = `"'></textarea></pre></title><marquee>&amp;`;
  const json = JSON.stringify({ [markup]: markup });
  const [account, page] = [await newAccount(), await newPage(t)];
  const receiver = await startReceiver(410, markup);
  const name =
    "select hookpost.set_account($1, name => $2), hookpost.create_api_key($1, name => $2)";
  await row(name, account.id, markup);
  const schema = { title: markup };
  await declare(t, "a", { description: markup, schema, example: json, version: markup });
  const { id } = await row(
    "select id from hookpost.create_webhook($1, $2, description => $3)",
    account.id,
    `${receiver.url}?${markup}`,
    markup,
  );
  await row(
    "select hookpost.update_webhook($1, jsonb_build_object('filter', $2::jsonb, 'template', $2::jsonb))",
    id,
    json,
  );
  await row("select hookpost.emit($1, 'a', $2, event_id => $3)", account.id, json, markup);
  const failed = "select id from hookpost.deliveries where webhook_id = $1 and status = 'failed'";
  const delivery = await eventually(() => row(failed, id));
  const { test } = await row("select hookpost.send_test($1) as test", id);
  await eventually(() => row("select * from hookpost.test_result($1)", test));
  const [webhook, typed] = [`/webhooks/${id}`, encodeURIComponent(markup)];

  for (const path of [
    "",
    "/failed",
    "/events",
    "/keys",
    "/webhooks/new",
    `/deliveries/${delivery.id}`,
    `${webhook}?search=${typed}&since=${typed}&event=${typed}&done=${typed}`,
    `${webhook}?cursor=${typed}`,
    `${webhook}/recover?since=${typed}`,
    `${webhook}/settings`,
    `${webhook}/history`,
    `/search?search=${typed}`,
    `${webhook}/test?result=${test}`,
  ]) {
    await page.goto(account.link + path);
    assert.equal(await page.locator("marquee").count(), 0, path);
    assert.ok((await page.locator("main").textContent()).includes(markup), path);
  }
});
