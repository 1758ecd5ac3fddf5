import hljs from "highlight.js/lib/core";
import * as languages from "./languages.ts";

const SLICE_MS = 4;

/** Registers the languages a few at a time, so that a reply goes on being painted. */
export async function prepare() {
  let began = performance.now();
  for (const [name, language] of Object.entries(languages)) {
    hljs.registerLanguage(name, language);
    if (performance.now() - began < SLICE_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    began = performance.now();
  }
  return { highlight };
}

/** HTML in which all of the code is escaped, or `null` for an unknown language. */
function highlight(code: string, language: string): string | null {
  return hljs.getLanguage(language) ? hljs.highlight(code, { language, ignoreIllegals: true }).value : null;
}
