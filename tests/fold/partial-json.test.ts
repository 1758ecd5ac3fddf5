import { readFileSync } from "node:fs";
import { parsePartialJson } from "ai";
import { expect, test } from "vitest";
import { MAX_DEPTH, parsePartial } from "../../static/src/fold/partial-json.ts";
import { randomJson } from "./random-stream.mjs";

const CASES = JSON.parse(readFileSync(new URL("cases/partial-json.json", import.meta.url), "utf8"));

test.each(Object.entries(CASES))("%s reads as far as it is JSON", (_, { text, value }) => {
  expect(JSON.stringify(parsePartial(text))).toBe(JSON.stringify(value));
});

test.each([...Array(50).keys()])("every prefix of document %i reads as in the SDK", async (seed) => {
  const characters = [...randomJson(seed)];
  const prefixes = characters.map((_, last) => characters.slice(0, last + 1).join(""));

  const expected = await Promise.all(prefixes.map(parsePartialJson));

  expect(prefixes.map(parsePartial)).toStrictEqual(expected.map(({ value }) => value));
});

test.each(["[", '{"a":'])("reading stops where %s nests too deeply", (opener) => {
  expect(parsePartial(opener.repeat(100_000))).toEqual(parsePartial(opener.repeat(MAX_DEPTH)));
  expect(parsePartial(opener.repeat(MAX_DEPTH))).not.toEqual(parsePartial(opener.repeat(MAX_DEPTH - 1)));
});

test("a string with a million escapes is read whole", () => {
  expect(parsePartial(`"${"\\n".repeat(1_000_000)}`)).toHaveLength(1_000_000);
});
