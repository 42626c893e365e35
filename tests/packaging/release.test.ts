import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { parse } from "yaml";

import {
  guideBlock,
  matches,
  read,
  root,
  run,
  scratch,
  skipWithout,
  version,
} from "./repository.ts";
import { withoutCompose, withoutKustomize } from "./repository.ts";

const files = ["release", "test"].map((name) => `.github/workflows/${name}.yaml`);
const workflows = files.map((file) => parse(read(file)));
const [release] = workflows;
const pythonFiles = [`hookpost-${version}-py3-none-any.whl`, `hookpost-${version}.tar.gz`];

/** Runs the step that prepares a release for that tag, in a directory that it returns. */
async function prepare(tag: string): Promise<string> {
  const cwd = scratch();
  for (const path of ["Cargo.toml", "CHANGELOG.md", "packaging"]) {
    cpSync(join(root, path), join(cwd, path), { recursive: true });
  }
  mkdirSync(join(cwd, "dist"));
  for (const name of pythonFiles) writeFileSync(join(cwd, "dist", name), name);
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
    python: matches(read("python/pyproject.toml"), /^version = "(.*)"$/gm)[0],
    kubernetes: parse(read("packaging/kubernetes/kustomization.yaml")).images[0].newTag,
    changelog: matches(read("CHANGELOG.md"), /^## (\S+)/gm)[0],
  };

  assert.deepEqual(named, {
    npm: version,
    python: version,
    kubernetes: version,
    changelog: version,
  });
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

test(
  "a release's set-ups with an outbox run its image",
  { skip: skip || withoutCompose() || withoutKustomize() },
  async () => {
    const [prepared, unpacked] = [await prepare(`v${version}`), scratch()];
    await run("tar", ["-xf", join(prepared, "dist/hookpost-packaging.tar.gz")], { cwd: unpacked });
    const cwd = join(unpacked, "packaging");
    await run("sh", ["-ec", guideBlock(">.env") + guideBlock("COMPOSE_FILE")], { cwd });
    const images = (text: string): Set<string> => new Set(matches(text, /image: (\S+)/g));
    const image = `ghcr.io/acme/hookpost:${version}`;

    const composed = await run("docker-compose", ["config"], { cwd });
    const built = await run("kustomize", ["build", "kubernetes-outbox"], { cwd });

    assert.match(composed, /migrate-outbox:/);
    assert.doesNotMatch(composed, /build:/);
    assert.deepEqual(images(composed), new Set([image, "postgres:18"]));
    assert.deepEqual(images(built), new Set([image]));
  },
);

test("a tag that is not the crate's version is refused", { skip }, () =>
  assert.rejects(prepare(`v${version}1`), /is not the version in Cargo.toml/),
);

interface Job {
  needs?: string | string[];
  permissions?: Record<string, string>;
  steps?: { run?: string; uses?: string; with?: Record<string, string> }[];
}

const jobs: Record<string, Job> = release.jobs;

/** The one step that runs this command, and its job's name. */
function stepWith(command: string): { job: string; script: string } {
  const found = Object.entries(jobs).flatMap(([job, { steps = [] }]) =>
    steps.flatMap(({ run: script }) => (script?.includes(command) ? [{ job, script }] : [])),
  );
  assert.equal(found.length, 1, command);
  return found[0]!;
}

/** The job, and every job that must pass before it. */
const chainOf = (job: string): string[] => [
  job,
  ...[jobs[job]!.needs ?? []].flat().flatMap(chainOf),
];

test("the binaries and the image are published before npm is asked, and whatever it answers", () => {
  const npm = stepWith("npm publish").job;

  for (const command of ["gh release create", "docker push"]) {
    const { job } = stepWith(command);
    assert.ok(!chainOf(job).includes(npm), `${command} depends on npm publish`);
    assert.ok(chainOf(npm).includes(job), `npm publish does not wait for ${command}`);
  }
});

test(
  "the step that starts both set-ups gives Compose every variable",
  { skip: withoutCompose() },
  async () => {
    const cwd = scratch();
    cpSync(join(root, "packaging"), cwd, { recursive: true });
    // Without an engine, `up` only reads the files.
    const standIns = `docker() { [[ $2 != up ]] || docker-compose config --services; }
    curl() { :; }; timeout() { :; }`;
    const script = `${standIns}\n${stepWith("docker compose up").script}`;

    const started = await run("bash", ["-eo", "pipefail", "-c", script], { cwd });

    assert.deepEqual(matches(started, /^(migrate.*)/gm).sort(), [
      "migrate",
      "migrate",
      "migrate-outbox",
    ]);
  },
);

test("a release has the wheel and the sdist, with their checksums", { skip }, async () => {
  const cwd = await prepare(`v${version}`);
  const printArguments = `gh() { printf '%s\\n' "$@"; }; ${stepWith("gh release create").script}`;
  const attached = (await run("bash", ["-c", printArguments], { cwd })).split("\n");

  for (const name of pythonFiles) {
    assert.ok(attached.includes(`dist/${name}`), name);
    assert.ok(read(join(cwd, "dist/SHA256SUMS")).includes(name), name);
  }
});

test("PyPI gets the Python package after the release, with no token, and holds nothing back", () => {
  const [packing, releasing] = [stepWith("pipx run build").job, stepWith("gh release create").job];
  const { permissions, steps = [] } = jobs["publish-pypi"]!;
  const [download, upload] = steps;

  assert.ok(chainOf(releasing).includes(packing));
  assert.ok(chainOf("publish-pypi").includes(releasing));
  const waiting = Object.keys(jobs).filter((job) => chainOf(job).includes("publish-pypi"));
  assert.deepEqual(waiting, ["publish-pypi"]);
  assert.deepEqual(download?.with, jobs[packing]!.steps!.at(-1)!.with);
  assert.match(upload?.uses ?? "", /^pypa\/gh-action-pypi-publish@/);
  assert.deepEqual([permissions, upload?.with], [{ "id-token": "write" }, undefined]);
});

/** Runs the step against a registry on loopback that gives this status. Returns the versions sent. */
async function publishToNpm(status: number): Promise<string[]> {
  const sent: string[] = [];
  const registry = createServer(async (request, response) => {
    const isUpload = request.method === "PUT";
    if (isUpload)
      sent.push(...Object.keys(((await json(request)) as { versions: object }).versions));
    response.writeHead(isUpload ? status : 404, { "content-type": "application/json" }).end("{}");
  }).listen(0, "127.0.0.1");
  await once(registry, "listening");
  const host = `//127.0.0.1:${(registry.address() as AddressInfo).port}/`;
  const cwd = scratch();
  mkdirSync(join(cwd, "dist"));
  cpSync(join(root, "verifier-wasm/package.json"), join(cwd, "package/package.json"));
  writeFileSync(join(cwd, "npmrc"), `registry=http:${host}\n${host}:_authToken=test\n`);
  await run("tar", ["-czf", `dist/hookpost-${version}.tgz`, "package"], { cwd });
  // Nothing else is inherited, so that no setting can lead npm to a real registry.
  const env = [`PATH=${process.env.PATH}`, `HOME=${cwd}`, `npm_config_userconfig=${cwd}/npmrc`];
  const step = ["bash", "-eo", "pipefail", "-c", stepWith("npm publish").script];
  await run("env", ["-i", ...env, ...step], { cwd }).finally(() => registry.close());
  return sent;
}

test("the npm step uploads the packed version", async () =>
  assert.deepEqual(await publishToNpm(200), [version]));

test("when npm refuses a new package, the step fails and points to the first publish", async () => {
  await assert.rejects(publishToNpm(404), /E404.*^::error::.*Releasing in CONTRIBUTING\.md/ms);

  const releasing = matches(read("CONTRIBUTING.md"), /^## Releasing$(.*)/gms)[0]!;
  assert.match(releasing, /^npm publish .*\.tgz$/m);
  const trusted = matches(releasing, /^npm trust github hookpost .*--file (\S+)/gm);
  assert.deepEqual(
    trusted.map((name) => `.github/workflows/${name}`),
    [files[0]],
  );
});
