import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";

import { reachesBuilder } from "./image.ts";
import { binary, matches, onlyInFull, root, run, scratch, target, version } from "./repository.ts";

const [packed, cwd] = [scratch(), scratch()];
const pack = ["package", "--locked", "--workspace", "--no-verify", "--allow-dirty"];
await run("cargo", [...pack, "--target-dir", packed]);
const crates: { name: string; manifest_path: string }[] = JSON.parse(
  await run("cargo", ["metadata", "--no-deps", "--format-version=1"]),
).packages;
const members = crates.map(({ name }) => `${name}-${version}`);
for (const member of members) {
  await run("tar", ["-xmf", join(packed, "package", `${member}.crate`)], { cwd });
}

test("each crate has its licence, and its sources also reach the image's builder", async () => {
  for (const { name, manifest_path } of crates) {
    const listed = await run("find", [".", "-type", "f"], { cwd: join(cwd, `${name}-${version}`) });
    const paths = matches(listed, /^\.\/(.*)/gm);
    assert.ok(paths.includes("LICENSE-MIT") && paths.includes("LICENSE-APACHE"), name);

    const sources = paths
      .filter((path) => /^(?!tests\/|packaging\/).*\//.test(path))
      .map((path) => relative(root, join(dirname(manifest_path), path)));
    assert.ok(sources.length > 0, name);
    assert.deepEqual(sources.filter(reachesBuilder), sources);
  }
});

const skip = onlyInFull("compiles the crates again");

test("the crates, built outside the checkout, give a binary that delivers", { skip }, async () => {
  // Only these crates are compiled: the rest is the tests' build. That takes the same profile, and
  // the dev-dependencies' features, which --examples turns on. scripts/check-release does without.
  const patches = crates.map(({ name }) => `${name}.path = "${name}-${version}"`);
  const manifest = [
    ...["[workspace]", 'resolver = "3"', `members = ${JSON.stringify(members)}`],
    ...["[profile.dev]", "debug = false"],
    ...["[patch.crates-io]", ...patches],
  ];
  writeFileSync(join(cwd, "Cargo.toml"), manifest.join("\n"));
  copyFileSync(join(root, "Cargo.lock"), join(cwd, "Cargo.lock"));
  const env = { CARGO_BUILD_BUILD_DIR: target, CARGO_TARGET_DIR: join(cwd, "target") };
  await run("cargo", ["build", "--offline", "--workspace", "--bins", "--examples"], { cwd, env });

  const built = join(cwd, "target/debug/hookpost");
  assert.match(await run(built, ["dev", "--once"], { cwd: scratch() }), /signature verified/);
  assert.equal(await run(built, ["migrate", "--print"]), await run(binary, ["migrate", "--print"]));
});
