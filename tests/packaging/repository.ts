// The repository's files, and the programs that read them.

import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const root = fileURLToPath(new URL("../../", import.meta.url));
export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
export const binary = join(target, "debug/hookpost");

export type Variables = Record<string, string>;

export const read = (path: string): string => readFileSync(resolve(root, path), "utf8");

/** The first group of each match. */
export const matches = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match[1]!);

export const version = matches(read("Cargo.toml"), /^version = "(.*)"$/gm)[0]!;

/** The first code block of the production guide that has these words. */
export function guideBlock(words: string): string {
  const blocks = matches(read("docs/guides/production.md"), /^```\w+\n(.*?)^```/gms);
  const block = blocks.find((block) => block.includes(words));
  if (!block) throw new Error(`no block of the production guide has "${words}"`);
  return block;
}

const scratches: string[] = [];
process.on("exit", () => {
  for (const directory of scratches) rmSync(directory, { recursive: true, force: true });
});

/** A directory outside the checkout, which goes when the tests end. */
export function scratch(): string {
  const directory = mkdtempSync(join(tmpdir(), "hookpost-packaging-"));
  scratches.push(directory);
  return directory;
}

/** Returns what the program printed, and fails with that if the program fails. */
export async function run(
  program: string,
  args: string[],
  { cwd = root, env = {} }: { cwd?: string; env?: Variables } = {},
): Promise<string> {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 26 };
  const done = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
  return done.stdout;
}

/** Why to skip a test of a program that only conda-forge has, or false if it is there. */
export function skipWithout(
  program: string,
  answer: RegExp,
  question = "--version",
): string | false {
  const { stdout } = spawnSync(program, [question], { encoding: "utf8" });
  return !answer.test(stdout ?? "") && `install ${program}, or micromamba to fetch it`;
}

export const withoutCompose = (): string | false =>
  skipWithout("docker-compose", /Docker Compose version/);

export const withoutKustomize = (): string | false => skipWithout("kustomize", /\S/, "version");

/** Why to leave a test to `./test full`, or false in that run. */
export const onlyInFull = (why: string): string | false =>
  !process.env.HOOKPOST_TEST_FULL && `full: ${why}`;
