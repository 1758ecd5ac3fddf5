// gettext cannot read TSX, and a wheel has no sources. So the build lists the strings in a form that it can.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/.source;
const CALL = new RegExp(`(?<![\\w.]|function )(?:t|plural)\\(\\s*(${STRING})?(?:,\\s*(${STRING}))?`, "g");

export async function listStrings(folder) {
  const names = (await readdir(folder, { recursive: true })).filter((name) => /\.tsx?$/.test(name));
  const lines = [];
  for (const name of names.sort()) {
    for (const [, one, many] of (await readFile(join(folder, name), "utf8")).matchAll(CALL)) {
      if (!one)
        throw new Error(`${name}: t() and plural() need a literal string, or it cannot be translated.`);
      lines.push(many ? `ngettext(${one}, ${many}, count);\n` : `gettext(${one});\n`);
    }
  }
  return lines.join("");
}
