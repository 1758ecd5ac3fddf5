/** Answers Python's tests: one `[name, argument]` line in, one line of JSON out. */

import { createInterface } from "node:readline";
import { parsePartialJson } from "ai";
import { randomJson, randomStream } from "./random-stream.mjs";
import { sdkFold } from "./sdk.mjs";

const parseEach = (texts) => Promise.all(texts.map(parsePartialJson));
const questions = { randomJson, randomStream, sdkFold, parseEach };

for await (const line of createInterface({ input: process.stdin })) {
  const [name, argument] = JSON.parse(line);
  console.log(JSON.stringify(await questions[name](argument)));
}
