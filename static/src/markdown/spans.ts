// Finds the code and the formulas in a paragraph or a table's row, and tells formulas from prices.
import { CJK } from "./scripts.ts";

export interface Span {
  /** An `opening` is the first mark of a formula that may still be closed. */
  kind: "code" | "formula" | "opening";
  start: number;
  raw: string;
}

// As in TeX itself, a formula holds no blank line. So a stray mark swallows one paragraph at most.
export const TEX = String.raw`(?:\\.|\\(?=\n)|[^\\$\n]|\n(?![ \t]*\n))`;
export const ENVIRONMENT = String.raw`(?:equation|align(?:ed|at)?|gather(?:ed)?|multline|split|cases|(?:eqn)?array|[pbBvV]?matrix)\*?`;
export const DISPLAY = String.raw`\$\$${TEX}+\$\$(?!\$)|\\\[(?!\w*\\\])(?:(?!\\[[\]])${TEX})+\\\]`;

const BRACES = String.raw`\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`;
const FORMULA = [
  DISPLAY,
  String.raw`\\\((?:(?!\\[()])${TEX})+\\\)`,
  String.raw`\\begin\{(?<name>${ENVIRONMENT})\}${TEX}+?\\end\{\k<name>\}`,
  String.raw`\\boxed${BRACES}`,
  String.raw`\$\x60[^\x60\n]+\x60\$`,
  String.raw`\$(?:\\.|[^\\$\n\x60])+\$`,
].join("|");
const CODE = "(?<ticks>`+)(?!`)[^]*?(?<!`)\\k<ticks>(?!`)";
const OPENING = String.raw`\$\$?|\\[([](?!\w*\\\])|\\begin\{${ENVIRONMENT}\}|\\boxed\{`;
const NEITHER = String.raw`https?://[!#-;=?-[\]-_a-{}~]+|\x60+|\\.`;
const SPANS = new RegExp(
  String.raw`(?<code>${CODE})|\$\$\$+|(?<formula>${FORMULA})|(?<opening>${OPENING})|${NEITHER}`,
  "g",
);

const SIGN_OF_TEX = /[\\^_{=]/;
const NAMES_AND_ARGUMENTS = /\\[a-z]+|\{[^{}]*\}|\b(?:sin|cos|tan|log|exp|min|max|mod|gcd)\b/gi;
const WORD = new RegExp(String.raw`\p{L}{3}|[${CJK}]`, "u");
const SENTENCE = new RegExp(
  String.raw`[\s/]\p{L}{3}|\s(?:or|to|is|in|vs)\s|\d (?!x )\p{L}{1,2} \d|[${CJK}]`,
  "u",
);
// "$10, R$ 50" and "$5 (7 C$)"
const TWO_CURRENCIES = /^\d[^\\^_)]*(?:[^A-Za-z\d][A-Z]{1,3}|\([^)]*\d)$/;
const END_OF_PHRASE = /^\s*(?:[,;:)/"'”]|\.(?!\d)|\*\*)|.[("“]$/;

export function* spansOf(text: string): Generator<Span> {
  let from = 0;
  for (;;) {
    SPANS.lastIndex = from;
    const match = SPANS.exec(text);
    if (!match) return;
    const { 0: raw, index: start, groups = {} } = match;
    const before = text.slice(Math.max(0, start - 2), start);
    from = start + raw.length;
    if (groups.code) yield { kind: "code", start, raw };
    else if (groups.opening && !endsAmount(before, text.slice(start, start + 2)))
      yield { kind: "opening", start, raw };
    else if (groups.formula && isFormula(raw, before, text.slice(from, from + 3)))
      yield { kind: "formula", start, raw };
    // The mark that seemed to close it may open a real one, as in "$5 for each $n$".
    else if (groups.formula) from = start + (/^\$[^$]/.test(raw) ? 1 : 2);
  }
}

/** A formula without its marks. */
export function texOf(raw: string): { tex: string; display: boolean } {
  if (/^\\b/.test(raw)) return { tex: raw, display: raw.startsWith("\\begin") };
  const mark = /^\$[^$`]/.test(raw) ? 1 : 2;
  return { tex: raw.slice(mark, -mark), display: /^(?:\$\$|\\\[)/.test(raw) };
}

export function isFormula(raw: string, before = "", after = ""): boolean {
  const { tex, display } = texOf(raw);
  if (raw.startsWith("\\[")) return SIGN_OF_TEX.test(tex) || /[-+*/<>]/.test(tex) || !SENTENCE.test(tex);
  if (/^\\|^\$`/.test(raw)) return true;
  if (endsAmount(before, raw) || END_OF_PHRASE.test(tex)) return false;
  if (display) return SIGN_OF_TEX.test(tex) || (/[\p{L}\d]/u.test(tex) && !isProse(tex));
  return tex === tex.trim() ? isHuggedFormula(tex, after) : isSpacedFormula(tex, after);
}

/** "5$", "5 $" and "US$", but not "CO$_2$" or "2$\times$". */
function endsAmount(before: string, rest: string): boolean {
  if (/^\$[^$\\^_]|^\$$/.test(rest) && /[A-Za-z\d]$/.test(before)) return true;
  return /^\$(?:\s|$)/.test(rest) && /\d\s$/.test(before);
}

function isHuggedFormula(tex: string, after: string): boolean {
  if (/^[\\^_]/.test(tex) && !/^_[A-Z]{3}/.test(tex)) return true;
  if (startsAmountOrName(tex, after)) return false;
  const startsWithAmount = /^\d[^\\]*$/.test(tex);
  return (SIGN_OF_TEX.test(tex) && !startsWithAmount) || !isProse(tex);
}

/** The second mark of "$5-$10", "$HOME/$USER", "$a.$b" and "$first$last", but not of "$n$th" or "$3$D". */
function startsAmountOrName(tex: string, after: string): boolean {
  if (/[^\\][-–/.,:;<>=+*%&|_[{]$/.test(tex) && /^(?:[\w(]|\.\d)/.test(after)) return true;
  if (TWO_CURRENCIES.test(tex) && (tex.includes("(") || /^\s?\d/.test(after))) return true;
  if (after.startsWith("$")) return !/[\p{L}\d]/u.test(tex);
  if (/^[A-Z][a-z]?\b/.test(after) && /^[a-z\d]$|[\\^]/.test(tex)) return false;
  if (/^[\dA-Z{]/.test(after)) return true;
  if (!/^(?!(?:th|st|nd|rd|s)\b)[a-z]/.test(after)) return false;
  return /^[a-z]{2,}$|^\(\(/i.test(tex) || (/^[a-z]$/.test(tex) && /^[a-z]\b/.test(after));
}

/** With spaces inside the marks, it has to look like maths and nothing else. */
function isSpacedFormula(tex: string, after: string): boolean {
  if (/^[\w{(]/.test(after) || WORD.test(tex.replace(NAMES_AND_ARGUMENTS, " "))) return false;
  if (/\\|.\^|^\^\S/.test(tex)) return true;
  const isEvenlySpaced = /^\s.*\s$/.test(tex);
  const hasVariable = /^\s[a-z]\s$|[a-z].*[-+*/<>=_(]|[-+*/<>=].*[a-z]/i.test(tex);
  return isEvenlySpaced && hasVariable && !/[-+*/<>=|]\s$/.test(tex);
}

/** Words joined by an operator, as in "price - cost", are still maths. */
function isProse(tex: string): boolean {
  return SENTENCE.test(tex.replace(NAMES_AND_ARGUMENTS, "").replace(/(?<=\S) [-+*/<>|] (?=\S)/g, "+"));
}
