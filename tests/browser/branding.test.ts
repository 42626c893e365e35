// The application's name, logo and colour.

import assert from "node:assert/strict";
import { test } from "node:test";

import express from "express";

import { host, newAccount, newPage, photograph, set, textOf } from "./stage.ts";

test("the settings dress the pages", async (t) => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="48" height="24"/>';
  const logo = await host(express().use((_, response) => response.type("svg").send(svg)));
  await set(t, { display_name: "Zeit & Geld", logo_url: `${logo}/a.svg`, accent_color: "#ffd400" });
  const [account, page] = [await newAccount(), await newPage(t)];

  await page.goto(account.link);

  assert.equal(await textOf(page, ".brand"), "Zeit & Geld");
  assert.equal(await page.locator(".brand img").evaluate((image) => image.naturalWidth), 48);
  const colors = await page.locator(".primary").evaluate((button) => {
    const { color, backgroundColor } = getComputedStyle(button);
    return [color, backgroundColor];
  });
  assert.deepEqual(colors, ["rgb(0, 0, 0)", "rgb(255, 212, 0)"]);
});

/** The share of an element's pixels whose brightness is far from that of its first. */
async function standingOut(page, selector) {
  const box = await page.locator(selector).boundingBox();
  const clip = { x: box.x - 3, y: box.y - 3, width: box.width + 6, height: 6 };
  const picture = (await page.screenshot({ clip })).toString("base64");
  return page.evaluate(async (picture) => {
    const bytes = Uint8Array.from(atob(picture), (c) => c.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const greens = context
      .getImageData(0, 0, image.width, image.height)
      .data.filter((_, n) => n % 4 === 1);
    return greens.filter((green) => Math.abs(green - greens[0]) > 80).length / greens.length;
  }, picture);
}

for (const [color, colorScheme] of [
  ["#000000", "dark"],
  ["#ffffff", "light"],
]) {
  test(`an accent and a logo in ${color} show in the ${colorScheme} scheme`, async (t) => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="48" height="24"><rect width="48" height="24" fill="${color}"/></svg>`;
    const logo = await host(express().use((_, response) => response.type("svg").send(svg)));
    await set(t, { logo_url: `${logo}/a.svg`, accent_color: color });
    const [account, page] = [await newAccount(), await newPage(t, { colorScheme })];

    await page.goto(account.link);
    await photograph(page, `branding-${colorScheme}`);

    // Its upper edge is a sixth of what is looked at.
    for (const selector of [".primary", ".brand img"]) {
      assert.ok((await standingOut(page, selector)) > 0.1, selector);
    }
  });
}
