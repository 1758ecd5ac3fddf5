import hljs from "highlight.js/lib/common";

/** HTML in which all of the code is escaped, or `null` for an unknown language. */
export function highlight(code: string, language: string): string | null {
  return hljs.getLanguage(language) ? hljs.highlight(code, { language, ignoreIllegals: true }).value : null;
}
