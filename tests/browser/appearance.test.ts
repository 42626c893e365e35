// Every page at desktop and phone width, light and dark. SCREENSHOTS names a directory for pictures.

import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import { createSample } from "./sample.ts";
import { newPage, photograph, press, row } from "./stage.ts";

const sample = await createSample();
const { link, expired, operator } = await row(`select
  hookpost.portal_link('northwind') as link, hookpost.operator_link() as operator,
  hookpost.portal_link('northwind', '1 microsecond') as expired`);
await row(`update hookpost.settings set
  webhook_page_url = 'https://app.example/webhooks', aws_principal = 'arn:aws:iam::999999999999:role/worker'`);
const webhook = `${link}/webhooks/${sample.main}`;

async function refuse(page) {
  await page.locator("#url").fill("http://example.com");
  await Promise.all([page.waitForEvent("load"), page.locator("form .primary").click()]);
}

async function unfold(page) {
  for (const summary of await page.locator(".options > summary").all()) await summary.click();
  await page.locator("#ready-template").selectOption("thin");
  await page.locator("#client_id").fill("northwind");
  await Promise.all([page.waitForEvent("load"), page.locator("[name=preview]").click()]);
}

async function chooseBus(page) {
  await page.locator("[value=eventbridge]").check();
  await page.locator("[name=with_role][value=true]").check();
  await page.locator("#region").fill("eu-central-1");
  await page.locator("#policies > summary").click();
  await Promise.all([page.waitForEvent("load"), page.locator("[name=show_policy]").click()]);
}

async function chooseBucket(page) {
  await page.locator("[value=s3]").check();
  await page.locator("#url").fill("s3://northwind/events");
  await Promise.all([page.waitForEvent("load"), page.locator("form .primary").click()]);
}

async function createKey(page) {
  await press(page, await page.locator("form .primary").innerText());
}

const pages = {
  webhooks: [link],
  log: [webhook],
  failing: [`${link}/webhooks/${sample.failing}?status=pending`],
  paused: [`${link}/webhooks/${sample.gone}/recover`],
  delivery: [`${link}/deliveries/${sample.delivery}`],
  test: [`${webhook}/test?result=${sample.test}`],
  signing: [`${webhook}/signing?reveal=true`],
  settings: [`${webhook}/settings`, unfold],
  history: [`${webhook}/history`],
  search: [`${link}/search?search=evt_5b1f09c2d47a8e36`],
  new: [`${link}/webhooks/new`, refuse],
  bus: [`${link}/webhooks/new`, chooseBus],
  bucket: [`${link}/webhooks/new`, chooseBucket],
  failed: [`${link}/failed?event=invoice.paid`],
  events: [`${link}/events`],
  keys: [`${link}/keys`, createKey],
  expired: [expired],
  operator: [operator],
};

for (const [look, width, colorScheme, language] of [
  ["desktop-light", 1280, "light", "en"],
  ["desktop-dark", 1280, "dark", "de"],
  ["phone-light", 360, "light", "de"],
  ["phone-dark", 360, "dark", "en"],
]) {
  test(`${look} in ${language}: no page overflows, and axe-core finds nothing`, async (t) => {
    await row("select hookpost.set_account('northwind', language => $1)", language);
    const page = await newPage(t, { viewport: { width, height: 900 }, colorScheme });
    const faults = [];

    for (const [name, [url, act]] of Object.entries(pages)) {
      await page.goto(url);
      await act?.(page);
      await page.waitForLoadState();
      const clip = { x: 0, y: 0, width, height: name === "log" && width > 400 ? 1010 : 2600 };
      await photograph(page, `${name}-${look}`, { fullPage: true, clip });
      if ((await page.evaluate(() => document.documentElement.scrollWidth)) > width) {
        faults.push(`${name} scrolls sideways`);
      }
      await page.evaluate(axe.source);
      const options = { preload: false, resultTypes: ["violations"] };
      const { violations } = await page.evaluate((options) => window.axe.run(options), options);
      faults.push(...violations.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0].target}`));
    }

    assert.deepEqual(faults, []);
  });
}

/** The words of the page's own text that are split across lines. It runs in the browser. */
function brokenWords() {
  const broken = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    if (node.parentElement.closest("code, pre, .code, textarea, thead") || node.data.includes("/"))
      continue;
    for (const { 0: word, index } of node.data.matchAll(/\p{L}{2,}/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (new Set(Array.from(range.getClientRects(), ({ top }) => top)).size > 1) broken.push(word);
    }
  }
  return broken;
}

test("in German on narrow phones, no word is split and no page overflows", async (t) => {
  await row("select hookpost.set_account('northwind', language => 'de')");
  const page = await newPage(t, { locale: "de" });
  const faults = [];

  for (const [name, [url, act]] of Object.entries(pages)) {
    await page.goto(url);
    await act?.(page);
    await page.waitForLoadState();
    await page.evaluate(() =>
      document.querySelectorAll("details:not([name])").forEach((part) => (part.open = true)),
    );
    for (const width of [320, 340, 360, 375, 390, 412]) {
      await page.setViewportSize({ width, height: 800 });
      faults.push(
        ...(await page.evaluate(brokenWords)).map((word) => `${name} at ${width}: ${word}`),
      );
      if ((await page.evaluate(() => document.documentElement.scrollWidth)) > width) {
        faults.push(`${name} at ${width} scrolls sideways`);
      }
    }
  }

  assert.deepEqual(faults, []);
});
