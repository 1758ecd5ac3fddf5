// Marks that the lexer must not act on are swapped for Unicode's noncharacters, and swapped back in its tokens.
// Unlike a backslash, a stand-in leaves no trace if it turns out to be inside code or an address.
import { spansOf } from "./spans.ts";

const MARKS = "*_~`[]<>\\$|&\n";
const FIRST_STAND_IN = 0xfdd0;
const STAND_IN = /[\ufdd0-\ufdef]/g;
export const FORMULA_START = "\ufdee";
export const FORMULA_END = "\ufdef";

const PLAIN_MARKS = new RegExp(
  [
    // Products and powers: 2*3, a*b, (a+b)*c, x**2. But the last marks of *n*th and **f**(x) close the first.
    /(?<=\d)\*\*?(?=\d)/,
    /(?<=[A-Za-z\d)\]])\*(?=[A-Za-z\d(])(?<!(?:^|[^*\w)\]])\*[^*\s][^*\n]{0,200}\*)/,
    /(?<=[A-Za-z\d)\]])\*\*(?=[\d(]|-\d|[a-z](?![\w*'’]))(?<!(?:^|[^*\w)\]])\*\*[^*\s][^*\n]{0,200}\*\*)/,
    // Wildcards: COUNT(*), *.py, src/**/a
    /(?<=\()\*(?=\))|(?<=^|[\s/("'])\*(?=\.[\w*])|(?<=\/)\*\*?(?=\/)/,
    // Names: __init__, __FILE__
    /(?<![\w\\])__(?:[a-z][a-z\d_]*|[A-Z][A-Z\d_]+)__(?!\w)/,
    // Any dollar that is left is no formula's.
    /(?<!\\)\$/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
// A backslash before a letter escapes nothing, so that word's other backslashes separate folders too.
const WINDOWS_PATH = /(?<!\\)\\[A-Za-z]|(?:\b[A-Z]:|%|^\.\.?)\\[._$]/;
const PATH_SEPARATOR = /\\(?:_+|\*(?=\.))?/g;

/** Hides the marks that only look like Markdown, and those in formulas, whose ends it flags. */
export function hidePlainMarks(text: string): string {
  let flagged = "";
  let done = 0;
  for (const { kind, start, raw } of spansOf(text)) {
    if (kind !== "formula") continue;
    flagged += text.slice(done, start) + FORMULA_START + hide(raw) + FORMULA_END;
    done = start + raw.length;
  }
  return (flagged + text.slice(done)).replace(/\S+/g, hidePathSeparators).replace(PLAIN_MARKS, hide);
}

function hidePathSeparators(word: string): string {
  return WINDOWS_PATH.test(word) ? word.replace(PATH_SEPARATOR, hide) : word;
}

export function hide(text: string): string {
  return text.replace(/\W|_/g, (character) => {
    const index = MARKS.indexOf(character);
    return index < 0 ? character : String.fromCharCode(FIRST_STAND_IN + index);
  });
}

export function reveal(text: string): string {
  return text.replace(STAND_IN, (standIn) => MARKS[standIn.charCodeAt(0) - FIRST_STAND_IN] ?? "");
}

/** A reply's own noncharacters would pass for ours. */
export function withoutStandIns(text: string): string {
  return text.replace(STAND_IN, "\ufffd");
}
