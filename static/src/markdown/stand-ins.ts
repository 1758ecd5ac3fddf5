// Marks that the lexer must not act on are swapped for Unicode's noncharacters, and swapped back in its tokens.
// Unlike a backslash, a stand-in leaves no trace if it turns out to be inside code or an address.
import { spansOf } from "./spans.ts";
import { type Role, replaceStars } from "./stars.ts";

const MARKS = "*_~`[]<>\\$|&\n";
const FIRST_STAND_IN = 0xfdd0;
const STAND_IN = /[\ufdd0-\ufdef]/g;
const NO_WIDTH = "\ufded";
export const FORMULA_START = "\ufdee";
export const FORMULA_END = "\ufdef";

const PLAIN_MARKS = new RegExp(
  [
    // Products and powers: 2*3, 2**8, and length by width by height.
    /(?<=\d)\*\*?(?=\d)|(?<=[长長縦]度?)\*[宽寬横]度?\*/,
    // Wildcards: COUNT(*), src/**/a, **/build/**
    /(?<=\()\*(?=\))|(?<=\/)\*\*?(?=\/)|\*\*\/[\w.-]+\/\*\*/,
    // C: /*a comment*/, char* s
    /(?<=(?:^|\s)\/)\*[^*\n]{1,200}\*(?=\/)|(?<=[\s(](?:char|void|int|\w+_t))\*(?!\*)(?=[\s)])/,
    // PowerShell: $folder\$name
    /\\(?=\$[A-Za-z])(?<=(?<!\\)\$[\w:]+\\)/,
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
    if (kind === "opening") continue;
    flagged += text.slice(done, start);
    flagged += kind === "code" ? raw.replace(/\*/g, hide) : FORMULA_START + hide(raw) + FORMULA_END;
    done = start + raw.length;
  }
  const rest = (flagged + text.slice(done)).replace(/\S+/g, hidePathSeparators).replace(PLAIN_MARKS, hide);
  return replaceStars(rest, settleStars);
}

/** Markdown lets no emphasis end between punctuation and a letter, as in "**Note:**Read", so we part the two. */
function settleStars(stars: string, role: Role, before: string, after: string): string {
  if (role === "plain") return hide(stars);
  if (role === "opens") return stars;
  const gap = /[.:!?)%]$/.test(before) && /^[\p{L}\p{N}\ufdd0-\ufdef]/u.test(after) ? NO_WIDTH : "";
  return gap + (stars === "****" ? `**${NO_WIDTH}**` : stars);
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
