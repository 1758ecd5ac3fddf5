// Tells the stars of emphasis from those of products, wildcards and footnotes. Markdown alone pairs any two.
import { CJK } from "./scripts.ts";

export type Role = "opens" | "closes" | "plain";

const CONTEXT = 200;
const RUN = /\\.|\*+/g;
// Where a word begins after a space. Chinese has none, and Arabic joins "and" or "in" to the next word.
const SPACED = String.raw`\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Hangul}\p{N}`;
const UNSPACED_LETTER = new RegExp(String.raw`^(?![${SPACED}])\p{L}`, "u");
const CJK_BEFORE = new RegExp(String.raw`(?!\p{sc=Hangul})[${CJK}]$`, "u");
const CJK_AFTER = new RegExp(`^[${CJK}]`, "u");
const EQUATION = /[=＝][^\s，。；：]*$/;
const REST_OF_EQUATION = /^[^\s，。；：]*[=＝]/;

const WORD_BOUNDARY = /(?:^|[\s([{“‘„«¿¡—–…~_\p{Extended_Pictographic}]|\ufe0f)["']*$|>$/u;
const JOINER = /[-/:,;+=&`»→←⇒]$/;
const ELISION = /\p{L}['’]$/u;
// What follows a wildcard or an operator: *.py, */5, *_test.go, *=, "*"
const NO_TEXT = /^(?:[,;:=?)\]}]|\.(?!\.\.|\d)|\/(?!\p{L})|_\w+\.\w|@\w+\.|["'](?![\p{L}\p{N}.]))/u;
const STARTS_OPERAND = /^[\p{L}\p{N}(]/u;
const CLOSED_LATER = /^(?:[^*]|(?<=[\p{L}\p{N}])\*(?=[\p{L}\p{N}]))*[^\s*]\*(?![\p{L}\p{N}*(])/u;
// x**2 and base**exp, but not un**believ**able.
const BASE = /[A-Za-z\d)\]]$/;
const EXPONENT = /^(?![a-z]{2,}\*\*|[a-z\d][^*]*(?<!\s)\*\*(?![\w(-]))(?:[a-z\d(]|-\d)/;

/** Replaces each run of stars. `before` and `after` are the text around it. */
export function replaceStars(
  text: string,
  replace: (stars: string, role: Role, before: string, after: string) => string,
): string {
  const open = { single: 0, double: 0 };
  return text.replace(RUN, (stars, start: number) => {
    if (stars.startsWith("\\")) return stars;
    const before = text.slice(Math.max(0, start - CONTEXT), start);
    const after = text.slice(start + stars.length, start + stars.length + CONTEXT);
    const [single, double] = [stars.length % 2, Math.floor(stars.length / 2)];
    const endsDouble = double > 0 && open.double > 0 && /\S$/.test(before);
    const endsSingle = single > 0 && open.single > 0 && canCloseSingle(before, after);
    if ((endsDouble || endsSingle) && !startsWord(before, after)) {
      if (endsSingle) open.single--;
      else if (single && STARTS_OPERAND.test(after)) open.single++;
      if (endsDouble && double === 1) open.double--;
      else if (double === 1 && STARTS_OPERAND.test(after)) open.double++;
      return replace(stars, "closes", before, after);
    }
    const canOpen = double ? canOpenDouble : canOpenSingle;
    if (double > 1 || !/^\S/.test(after) || !canOpen(before, after))
      return replace(stars, "plain", before, after);
    open.single += single;
    open.double += double;
    return replace(stars, "opens", before, after);
  });
}

/** As the second star of "f(*a) and g(*b)" does, which therefore ends nothing. */
function startsWord(before: string, after: string): boolean {
  return /[([{]$|\s["'“]$/.test(before) && STARTS_OPERAND.test(after);
}

function canOpenSingle(before: string, after: string): boolean {
  if (NO_TEXT.test(after)) return false;
  if (WORD_BOUNDARY.test(before)) return true;
  if (JOINER.test(before)) return /^\p{L}/u.test(after);
  if (ELISION.test(before)) return /^\p{L}{3}/u.test(after);
  const isProduct = /^\d/.test(after) || EQUATION.test(before) || REST_OF_EQUATION.test(after);
  return (CJK_BEFORE.test(before) || UNSPACED_LETTER.test(after)) && !isProduct;
}

function canOpenDouble(before: string, after: string): boolean {
  return !(BASE.test(before) && EXPONENT.test(after));
}

/** Inside a word, it ends the *n* of *n*th, but not the emphasis of *a*b* or of "*args and a*b". */
function canCloseSingle(before: string, after: string): boolean {
  if (!/\S$/.test(before)) return false;
  if (!STARTS_OPERAND.test(after) || CJK_AFTER.test(after) || UNSPACED_LETTER.test(after)) return true;
  return (
    (/\*\S+$/.test(before) || /[.:!?]$/.test(before) || CJK_BEFORE.test(before)) && !CLOSED_LATER.test(after)
  );
}
