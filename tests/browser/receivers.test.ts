// The programs under Signing, copied from the page and run against real requests.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { copied, eventually, freeAddress, newAccount, newPage, row, set, start } from "./stage.ts";

const run = promisify(execFile);
const python = fileURLToPath(new URL("../../.tools/python/bin/python", import.meta.url));

/** By language: the file's name, and what gives the command that runs it. */
const LANGUAGES = {
  "Node.js": ["receiver.mjs", (file) => [process.execPath, file]],
  Python: ["receiver.py", (file) => [python, file]],
  Go: [
    "receiver.go",
    async (file) => {
      assert.equal((await run("gofmt", ["-d", file])).stdout, "");
      await run("go", ["build", "-o", `${file}.bin`, file]);
      return [`${file}.bin`];
    },
  ],
};

/** The request with one thing about it changed, by what that is. */
function forgeries({ headers, body }) {
  const own = Object.entries(headers).filter(([name]) => /^(x-|webhook-|svix-)/.test(name));
  const changed = (change) => Object.fromEntries(own.map(([name, value]) => [name, change(value)]));
  return {
    body: { headers: Object.fromEntries(own), body: `${body} ` },
    time: {
      headers: changed((value) =>
        value.replace(/^(t=)?(\d{10})\b/, (_, t = "", time) => `${t}${time - 1}`),
      ),
      body,
    },
    signature: { headers: changed((value) => value.replace(/(v1=|v1,|v2a,)[^ ,]*/g, "$1é")), body },
    headers: { body },
  };
}

for (const [signing, batch_size = 1] of [["hmac"], ["standard", 5], ["svix"], ["ed25519"]]) {
  test(`under ${signing} signing and a batch size of ${batch_size}, each program takes real requests and no others`, async (t) => {
    await set(t, { brand: "Time-Shop", display_name: "Zeit & Geld" });
    const [account, page] = [await newAccount(), await newPage(t)];
    const { receiver, ...webhook } = await account.webhook(200, { signing, batch_size });
    const directory = await mkdtemp(join(tmpdir(), "hookpost-receivers-"));
    t.after(() => rm(directory, { recursive: true }));
    await eventually(async () => {
      await page.goto(`${webhook.page}/signing?reveal=true`);
      return signing !== "ed25519" || page.locator("#public-key").isVisible();
    });
    const [variable] = /WEBHOOK_\w+/.exec(await page.locator(".programs code").first().innerText());
    const key = await copied(page, signing === "ed25519" ? "Public key" : "Secret");
    // The copied key is then the older of two that sign.
    await row("select hookpost.rotate_secret($1)", webhook.id);
    await account.emit("a", { text: "Grüße" });
    await account.settled();

    for (const [language, [name, command]] of Object.entries(LANGUAGES)) {
      if (language !== "Node.js") await page.getByText(language, { exact: true }).click();
      await writeFile(join(directory, name), await copied(page, language));
      const [program, ...args] = await command(join(directory, name));
      const address = await freeAddress();
      const server = start(program, args, {
        env: { [variable]: key, PORT: address.split(":")[1] },
      });
      t.after(server.stop);
      const post = async (request) =>
        (await fetch(`http://${address}/`, { method: "POST", ...request })).status;
      await eventually(() =>
        post({}).catch(() => assert.doesNotMatch(server.output.stderr, /Error/)),
      );

      for (const [what, forged] of Object.entries(forgeries(receiver.requests[0]))) {
        assert.equal(await post(forged), 401, `${language}: ${what}`);
      }
      await webhook.update({ url: `http://${address}/` });
      await account.emit("a", { text: "Grüße" }, language);
      const ended = `event_id = '${language}' and attempts = 1`;
      await eventually(() => account.count("deliveries", ended));

      assert.equal(
        await account.count("deliveries", `${ended} and status = 'succeeded'`),
        1,
        language,
      );
      await server.waitFor(/verified \{\W*id[^]*Grüße/);
    }
  });
}
