/** The page's reader, for the fuzzer: a line with a list of texts in, a line with their values out. */

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { transformSync } from "esbuild";

const source = readFileSync(new URL("../../../static/src/fold/partial-json.ts", import.meta.url), "utf8");
const { code } = transformSync(source, { loader: "ts" });
const { parsePartial } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(JSON.parse(line).map((text) => ({ value: parsePartial(text) }))));
}
