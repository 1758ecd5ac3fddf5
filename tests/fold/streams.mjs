/** The fixed and the seeded streams, each with the SDK's state after every frame. */

import { readFileSync } from "node:fs";
import { randomStream } from "./random-stream.mjs";
import { sdkFold } from "./sdk.mjs";

// Parsed, not imported: a bundler would turn a "__proto__" key into a prototype.
const loadCases = (name) =>
  Object.entries(JSON.parse(readFileSync(new URL(`cases/${name}.json`, import.meta.url), "utf8")));

const RANDOM = Array.from({ length: 100 }, (_, seed) => [`seed ${seed}`, randomStream(seed)]);

export const UNLIKE_THE_SDK = loadCases("unlike-the-sdk");
export const LIKE_THE_SDK = [];
for (const [name, frames] of [...loadCases("like-the-sdk"), ...RANDOM]) {
  LIKE_THE_SDK.push([name, frames, (await sdkFold(frames)).states]);
}
