import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { parse } from "yaml";

import { matches, read, root, run, scratch, skipWithout, version } from "./repository.ts";

const files = ["release", "test"].map((name) => `.github/workflows/${name}.yaml`);
const workflows = files.map((file) => parse(read(file)));
const [release] = workflows;

/** Runs the step that prepares a release for that tag, in a directory that it returns. */
async function prepare(tag: string): Promise<string> {
  const cwd = scratch();
  for (const path of ["Cargo.toml", "CHANGELOG.md", "packaging"]) {
    cpSync(join(root, path), join(cwd, path), { recursive: true });
  }
  mkdirSync(join(cwd, "dist"));
  const step = release.jobs.publish.steps.find(({ id }: { id?: string }) => id === "prepare");
  const env = {
    GITHUB_REF_NAME: tag,
    GITHUB_SERVER_URL: "https://git.example.com",
    GITHUB_REPOSITORY: "Acme/hookpost",
    GITHUB_OUTPUT: "output",
  };
  await run("bash", ["-eo", "pipefail", "-c", step.run], { cwd, env });
  return cwd;
}

test("actionlint accepts the workflows", { skip: skipWithout("actionlint", /^v?\d/) }, async () => {
  assert.equal(await run("actionlint", files), "");
});

test("every file names the same release, and the same Rust", () => {
  const named = {
    npm: JSON.parse(read("verifier-wasm/package.json")).version,
    kubernetes: parse(read("packaging/kubernetes/kustomization.yaml")).images[0].newTag,
    changelog: matches(read("CHANGELOG.md"), /^## (\S+)/gm)[0],
  };

  assert.deepEqual(named, { npm: version, kubernetes: version, changelog: version });
  for (const { env } of workflows) {
    assert.ok(read("Cargo.toml").includes(`rust-version = "${env.RUSTUP_TOOLCHAIN}"`));
  }
});

const skip = process.platform !== "linux" && "the workflow's step needs GNU sed";

test("a release's files name its image and its own docs", { skip }, async () => {
  const [prepared, cwd] = [await prepare(`v${version}`), scratch()];
  await run("sha256sum", ["--check", "SHA256SUMS"], { cwd: join(prepared, "dist") });
  await run("tar", ["-xf", join(prepared, "dist/hookpost-packaging.tar.gz")], { cwd });
  const released = (path: string) => read(join(cwd, "packaging", path));
  const image = `ghcr.io/acme/hookpost:${version}`;
  const docs = `https://git.example.com/Acme/hookpost/blob/v${version}/`;

  assert.equal(read(join(prepared, "output")), `image=${image}\n`);
  const { worker } = parse(released("compose.yaml"), { merge: true }).services;
  assert.deepEqual([worker.image, worker.build], [image, undefined]);
  const [{ newName, newTag }] = parse(released("kubernetes/kustomization.yaml")).images;
  assert.equal(`${newName}:${newTag}`, image);
  const notes = read(join(prepared, "notes.md"));
  assert.doesNotMatch(notes, /^##? /m);
  for (const links of [
    matches(released("monitoring/alerts.yaml"), /runbook_url: ([^#]*)/g),
    matches(notes, /\]\(([^#)]*)/g),
  ]) {
    assert.ok(links.length > 0);
    for (const link of links) {
      assert.ok(link.startsWith(docs) && existsSync(join(root, link.slice(docs.length))), link);
    }
  }
});

test("a tag that is not the crate's version is refused", { skip }, () =>
  assert.rejects(prepare(`v${version}1`), /is not the version in Cargo.toml/),
);
