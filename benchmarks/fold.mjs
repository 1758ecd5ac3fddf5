/** Reads frames on stdin; prints the seconds and parts of the TypeScript fold and of the SDK's. */

import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { readUIMessageStream } from "ai";
import { build } from "esbuild";

async function importFold() {
  const entry = fileURLToPath(new URL("../static/src/fold/fold.ts", import.meta.url));
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, format: "esm", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

function ourParts(frames) {
  const fold = new Fold();
  for (const frame of frames) fold.apply(frame);
  return fold.parts;
}

async function sdkParts(frames) {
  let parts;
  for await (const message of readUIMessageStream({ stream: ReadableStream.from(frames) })) {
    parts = message.parts;
  }
  return parts;
}

async function timed(partsOf, frames) {
  const started = performance.now();
  const parts = await partsOf(frames);
  return { seconds: (performance.now() - started) / 1000, parts };
}

const { Fold } = await importFold();
const frames = await json(process.stdin);
console.log(
  JSON.stringify({ typescript: await timed(ourParts, frames), sdk: await timed(sdkParts, frames) }),
);
