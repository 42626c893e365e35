// The portal behind nginx with TLS, under a path, while its database comes and goes.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { test } from "node:test";

import { newCertificate } from "./certificate.ts";
import {
  eventually,
  follow,
  freeAddress,
  newAccount,
  newPage,
  otherSite,
  photograph,
  press,
  resultOf,
  see,
  sender,
  set,
  start,
  startReceiver,
} from "./stage.ts";

const PATH = "/settings/webhooks";

/** A portal of the test's own, whose way to the database can be cut. */
async function startPortal(t) {
  const [url, sockets] = [new URL(sender.url), new Set()];
  const target = { host: url.hostname, port: url.port };
  let isAway = false;
  const relay = createServer({ noDelay: true }, (socket) => {
    if (isAway) return socket.destroy();
    sockets.add(socket);
    pipeline(socket, connect({ ...target, noDelay: true }), socket, () => sockets.delete(socket));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  url.port = relay.address().port;
  const address = await freeAddress();
  const portal = sender.hookpost("portal", "--database-url", url.href, "--listen", address);
  t.after(() => portal.stop().then(() => relay.close()));
  await portal.waitFor(/portal started/);
  function setAway(away) {
    isAway = away;
    for (const socket of sockets) socket.destroy();
  }
  return { address, setAway };
}

/** With the guide's `location`. Returns the portal's public URL. */
async function startNginx(t, upstream) {
  const [{ directory }, address] = [await newCertificate(t), await freeAddress()];
  const guide = await readFile(new URL("../../docs/guides/portal.md", import.meta.url), "utf8");
  const location = /```nginx\n(.*?)```/s.exec(guide)[1].replace("127.0.0.1:8080", upstream);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  await writeFile(
    join(directory, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
     http {
       access_log off;
       ${temporary.map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
       server {
         listen ${address} ssl;
         ssl_certificate cert.pem;
         ssl_certificate_key key.pem;
         ${location}
       }
     }`,
  );
  const nginx = start("nginx", ["-e", "stderr", "-c", "nginx.conf", "-p", directory]);
  t.after(nginx.stop);
  // It writes this file once it listens.
  await eventually(async () => {
    await nginx.waitFor(/^/);
    return readFile(join(directory, "nginx.pid"), "utf8").catch(() => false);
  });
  return `https://${address}${PATH}`;
}

for (const [proxy, slash] of [
  ["keeps", ""],
  ["strips", "/"],
]) {
  test(`in a frame behind nginx that ${proxy} the path, a form outlasts the database's absence`, async (t) => {
    const portal = await startPortal(t);
    const url = await startNginx(t, portal.address + slash);
    await set(t, { portal_url: url });
    const [account, receiver] = [await newAccount(), await startReceiver()];
    const site = await otherSite(
      `<iframe src="${account.link}" width="1200" height="690"></iframe>`,
    );
    await set(t, { portal_frame_origins: [site] });
    const page = await newPage(t, { ignoreHTTPSErrors: true });
    const [frame, strays] = [page.frameLocator("iframe"), []];
    page.on("response", (response) => {
      const isOwn = response.url().startsWith(url) && response.status() < 400;
      if (!isOwn && !response.url().startsWith(site)) strays.push(response.status());
    });
    await page.goto(site);
    await follow(frame, "New webhook");
    await frame.getByLabel("URL", { exact: true }).fill(receiver.url);
    await frame.getByLabel("Add or replace headers").fill("X-Token: hush");

    portal.setAway(true);
    await press(frame, "Create webhook");
    await see(frame, "Something went wrong on our side");
    assert.equal(await frame.getByLabel("URL").inputValue(), receiver.url);
    const styled = () => frame.locator("main").evaluate((main) => getComputedStyle(main).display);
    await eventually(async () => (await styled()) === "grid");
    await photograph(page, "away");
    portal.setAway(false);
    await press(frame, "Try again");

    await see(frame, "The webhook is created");
    await follow(frame, "Test");
    await press(frame, "Send test event");
    assert.match(await resultOf(frame), /HTTP 200/);
    assert.equal(receiver.requests[0].get("x-token"), "hush");
    assert.equal(await account.count("webhooks"), 1);
    assert.deepEqual(strays, [503]);
  });
}
