import type { TokenizerExtension } from "marked";
import { CJK } from "./scripts.ts";
import { DISPLAY, ENVIRONMENT, isFormula, TEX, texOf } from "./spans.ts";
import { FORMULA_END, FORMULA_START, reveal } from "./stand-ins.ts";

export interface MathsToken {
  type: "maths";
  raw: string;
  tex: string;
  display: boolean;
}

export interface UnfinishedMathsToken {
  type: "unfinished-maths";
  raw: string;
  text: string;
}

// Below a mark that has its own line, a formula may hold blank lines. It ends where prose or Markdown follows one.
const PROSE = String.raw`[#>\x60]|\*\*|\d+\. |(?:[-*] )?\p{L}{2,}[,:]? [\p{L}*]{2}|[${CJK}]`;
const LOOSE_TEX = String.raw`(?:\\[^[\]\n]|\\(?=\n)|[^\\$\n]|\$(?!\$)|\n(?![ \t]*\n\s*(?:${PROSE})))`;
const BEGIN = String.raw`\\begin\{(?<name>${ENVIRONMENT})\}`;
const LOOSE_BODY = `${LOOSE_TEX}{0,4000}?`;
const LOOSE = [
  String.raw`\$\$[ \t]*(?=\n)${LOOSE_BODY}\$\$`,
  String.raw`\\\[[ \t]*(?=\n)${LOOSE_BODY}\\\]`,
  String.raw`${BEGIN}${LOOSE_BODY}\\end\{\k<name>\}`,
].join("|");
const UNFINISHED = [
  String.raw`(?:(?:\$\$|\\\[)[ \t]*(?=\n)|${BEGIN})${LOOSE_BODY}\\?`,
  String.raw`\$\$${TEX}*[$\\]?`,
  String.raw`\\\[(?:(?!\\[[\]])${TEX})*\\?`,
].join("|");

const BLOCK = new RegExp(
  String.raw`^ {0,3}(?:(?<loose>${LOOSE})[ \t]*\n?|(?<tight>${DISPLAY})[ \t]*(?:\n|$))`,
  "u",
);
const UNFINISHED_BLOCK = new RegExp(`^ {0,3}(?:${UNFINISHED})$`, "u");
export const OPENING_LINE = /\n {0,3}(?:\$\$|\\\[|\\begin\{)/;
const OPENING_OR_BLANK_LINE = new RegExp(`${OPENING_LINE.source}|\n\n`);

/** `hidePlainMarks` has flagged the formulas, since it can see what comes before a mark. */
export const inlineMaths: TokenizerExtension = {
  name: "maths",
  level: "inline",
  start: (source) => source.indexOf(FORMULA_START),
  tokenizer(source) {
    const raw = source.startsWith(FORMULA_START) && source.slice(0, source.indexOf(FORMULA_END) + 1);
    return raw ? { type: "maths", raw, ...texOf(reveal(raw)) } : undefined;
  },
};

/** A formula on lines of its own is found first, since those lines may look like a list or a heading. */
export const blockMaths: TokenizerExtension = {
  name: "maths",
  level: "block",
  start: (source) => interruption(source, finishedBlock),
  tokenizer: finishedBlock,
};

/** Until its closing mark has come, a formula is one paragraph, which `mend` holds back. */
export const unfinishedBlockMaths: TokenizerExtension = {
  name: "unfinished-maths",
  level: "block",
  start: (source) => interruption(source, unfinishedBlock),
  tokenizer: unfinishedBlock,
};

function finishedBlock(source: string): MathsToken | undefined {
  const match = BLOCK.exec(source);
  const { loose, tight } = match?.groups ?? {};
  const formula = loose ?? (tight && isFormula(tight) && tight);
  return match && formula ? { type: "maths", raw: match[0], ...texOf(formula) } : undefined;
}

function unfinishedBlock(source: string): UnfinishedMathsToken | undefined {
  if (!UNFINISHED_BLOCK.test(source)) return undefined;
  return { type: "unfinished-maths", raw: source, text: source.trim() };
}

/** Where a formula cuts short the paragraph at the start of the source. */
function interruption(source: string, formulaAt: (source: string) => unknown): number | undefined {
  const line = source.search(OPENING_OR_BLANK_LINE) + 1;
  return line && formulaAt(source.slice(line)) ? line : undefined;
}
