// The package as a user gets it, and the places where they would run it.

import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import express from "express";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../../../", import.meta.url));

/** Installs the tarball that scripts/build-tests packed into an empty directory. */
export async function installPackage() {
  const { version } = JSON.parse(await readFile(join(root, "verifier-wasm/package.json"), "utf8"));
  const directory = await mkdtemp(join(tmpdir(), "hookpost-npm-"));
  const run = async (program, ...args) => {
    const options = { cwd: directory, env: { ...process.env, DENO_NO_UPDATE_CHECK: "1" } };
    const done = await promisify(execFile)(program, args, options).catch((error) => {
      throw new Error(`${error.message}${error.stdout}`);
    });
    return done.stdout;
  };
  const write = (name, text) => writeFile(join(directory, name), text);
  const tarball = join(root, `target/npm/hookpost-${version}.tgz`);
  await run("npm", "install", "--prefix=.", "--offline", "--no-audit", tarball);
  return { directory, run, write, remove: () => rm(directory, { recursive: true }) };
}

export function launchChromium() {
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const find = names.map((name) => `command -v ${name}`).join(" || ");
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", find]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

export async function serve(app) {
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

export const serveDirectory = (directory) => serve(express().use(express.static(directory)));
