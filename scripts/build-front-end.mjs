// Builds static/src into static/dist, with a gzip and a Brotli copy beside each file.
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { build } from "esbuild";
import { listStrings } from "./list-strings.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const outdir = join(root, "static/dist");

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ["static/src/app.tsx", "static/src/app.css", "static/src/icon.svg"],
  outdir,
  chunkNames: "chunks/[name]-[hash]",
  assetNames: "[name]",
  loader: { ".svg": "copy", ".woff2": "file" },
  bundle: true,
  splitting: true,
  format: "esm",
  target: ["chrome123", "firefox125", "safari17.5"],
  minify: true,
  write: false,
});

function withCompressedCopies({ path, contents }) {
  // A font is compressed already.
  if (path.endsWith(".woff2")) return [[path, contents]];
  return [
    [path, contents],
    [`${path}.gz`, gzipSync(contents, { level: 9 })],
    [`${path}.br`, brotliCompressSync(contents)],
  ];
}

const files = new Map(outputFiles.flatMap(withCompressedCopies));

for (const [path, contents] of files) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, contents);
}

await writeFile(join(outdir, "strings.js"), await listStrings(join(root, "static/src")));

// Chunks are named by their hash, so those of earlier builds would pile up.
for (const name of await readdir(join(outdir, "chunks"))) {
  const path = join(outdir, "chunks", name);
  if (!files.has(path)) await rm(path);
}
