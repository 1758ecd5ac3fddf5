/**
 * Tries Stryker's mutants of the given files against one test file, whose tests must be synchronous.
 *
 * It prints the mutants as a line of JSON, and then a verdict for each id that it reads. Stryker's own
 * runner would start Vitest and ask the SDK again for every mutant.
 */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { createInterface } from "node:readline";
import { runInThisContext } from "node:vm";
import { build } from "esbuild";
import { expect } from "vitest";

const [strykerFolder, testFile, ...files] = process.argv.slice(2).map((path) => resolve(path));
const HANG_HITS = 20_000_000; // runs of the mutated code, so that a busy machine does not pass for a hang
const COVERAGE_CALL = /stryCov_\w+\("[^)]*\)/g; // not needed here, and most of the cost

async function instrument() {
  const entry = createRequire(`${strykerFolder}/`).resolve("@stryker-mutator/instrumenter");
  const { Instrumenter } = await import(entry);
  const silent = { debug() {}, info() {}, isDebugEnabled: () => false };
  const sources = files.map((name) => ({ name, mutate: true, content: readFileSync(name, "utf8") }));
  return new Instrumenter(silent).instrument(sources, { plugins: null, excludedMutations: [], ignorers: [] });
}

/** The tests and every mutant as one function. The `.mjs` modules that it needs are loaded only once. */
async function bundle(instrumented) {
  const setup = (builder) =>
    builder.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const file = instrumented.find(({ name }) => name === path);
      return file && { contents: file.content.replaceAll(COVERAGE_CALL, "void 0"), loader: "ts" };
    });
  const { outputFiles } = await build({
    entryPoints: [testFile],
    bundle: true,
    write: false,
    format: "cjs",
    minifySyntax: true,
    external: ["vitest", "node:*", "*.mjs"],
    plugins: [{ name: "mutants", setup }],
  });
  const [{ text }] = outputFiles;
  const modules = {};
  for (const [, name] of text.matchAll(/require\("(.+\.mjs)"\)/g)) {
    modules[name] = await import(resolve(dirname(testFile), name));
  }
  const evaluate = runInThisContext(`(require) => { "use strict"; ${text} }`);
  return (vitest) =>
    evaluate((name) => (name === "vitest" ? vitest : (modules[name] ?? process.getBuiltinModule(name))));
}

/** As much of Vitest as the tests use. A test runs as soon as it is declared. */
function eagerVitest(trial) {
  const declare = (name, body, ...row) => {
    trial.killer = name;
    body(...row);
  };
  declare.each = (rows) => (name, body) => {
    for (const row of rows) declare(name, body, ...(Array.isArray(row) ? row : [row]));
  };
  return { describe: declare, test: declare, expect };
}

function attempt(runTests, id) {
  const trial = { killer: "loading" };
  globalThis.__stryker__ = { activeMutant: id, hitCount: 0, hitLimit: HANG_HITS };
  try {
    runTests(eagerVitest(trial));
    return {};
  } catch {
    return { ...trial, hung: globalThis.__stryker__.hitCount > HANG_HITS };
  }
}

const { files: instrumented, mutants } = await instrument();
const runTests = await bundle(instrumented);
const { killer } = attempt(runTests, "none");
if (killer) throw new Error(`"${killer}" fails without a mutant.`);

console.log(JSON.stringify(mutants));
for await (const id of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(attempt(runTests, id)));
}
