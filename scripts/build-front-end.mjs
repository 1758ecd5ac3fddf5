// Builds static/src into static/dist, with a gzip and a Brotli copy beside each file.
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { build } from "esbuild";
import { listStrings } from "./list-strings.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const outdir = join(root, "static/dist");

// Temml's style sheet for this font expects it in a file that its package does not have.
const mathsFont = {
  name: "maths-font",
  setup: (bundler) =>
    bundler.onResolve({ filter: /STIXTwoMath\.woff2$/ }, ({ kind, resolveDir }) =>
      bundler.resolve("@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2", {
        kind,
        resolveDir,
      }),
    ),
};

const bundle = (...entryPoints) =>
  build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    chunkNames: "chunks/[name]-[hash]",
    assetNames: "[name]",
    loader: { ".svg": "copy", ".woff2": "file" },
    plugins: [mathsFont],
    bundle: true,
    splitting: true,
    format: "esm",
    target: ["chrome123", "firefox125", "safari17.5"],
    minify: true,
    metafile: true,
    write: false,
  });

// Built together, the pages would share a chunk, which costs the chat page one more round trip.
const bundles = await Promise.all([
  bundle("static/src/app.tsx", "static/src/app.css", "static/src/icon.svg"),
  bundle("static/src/link-page.tsx"),
  bundle("static/src/import-page.ts"),
  bundle("static/src/forget-closed-accounts.ts"),
]);

function withCompressedCopies({ path, contents }) {
  // A font is compressed already.
  if (path.endsWith(".woff2")) return [[path, contents]];
  return [
    [path, contents],
    [`${path}.gz`, gzipSync(contents, { level: 9 })],
    [`${path}.br`, brotliCompressSync(contents)],
  ];
}

/** The folders of the packages that left something in the output, as opposed to all that were read. */
function bundledPackages() {
  const folders = bundles
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(folders)].sort().map((folder) => join(root, folder));
}

async function licenceOf(folder) {
  const read = (file) => readFile(join(folder, file), "utf8");
  const { name, version } = JSON.parse(await read("package.json"));
  const notices = (await readdir(folder)).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (notices.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
  const texts = await Promise.all(notices.sort().map(read));
  return [`===== ${name} ${version} =====`, ...texts.map((text) => text.trim())].join("\n\n");
}

const files = new Map(bundles.flatMap(({ outputFiles }) => outputFiles).flatMap(withCompressedCopies));

for (const [path, contents] of files) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, contents);
}

await writeFile(join(outdir, "strings.js"), await listStrings(join(root, "static/src")));

const licences = await Promise.all(bundledPackages().map(licenceOf));
// The Apache licence has to be passed on whole. remend only names it, and TypeScript has its text.
const apache = await readFile(join(root, "node_modules/typescript/LICENSE"), "utf8");
licences.push(`===== The Apache License, for the packages that name it =====\n\n${apache.trim()}`);
await writeFile(join(outdir, "THIRD-PARTY-LICENSES.txt"), `${licences.join("\n\n\n")}\n`);

// Chunks are named by their hash, so those of earlier builds would pile up.
for (const name of await readdir(join(outdir, "chunks"))) {
  const path = join(outdir, "chunks", name);
  if (!files.has(path)) await rm(path);
}
