import type { TokenizerExtension } from "marked";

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

// As in TeX itself, a formula holds no blank line. So a stray mark swallows one paragraph at most.
const TEX = String.raw`(?:\\[^]|[^\\$\n]|\n(?![ \t]*\n))`;
const DISPLAY = String.raw`\$\$(${TEX}+)\$\$|\\\[(?!\w*\\\])((?:(?!\\[[\]])${TEX})+)\\\]`;
const PARENTHESES = String.raw`\\\(((?:(?!\\[()])${TEX})+)\\\)`;
// The marks hug the formula and no amount or name follows, which leaves "$5 and $10" and "$HOME/$USER" alone.
const DOLLARS = String.raw`\$(?!\s)((?:\\.|[^\\$\n\x60])+)(?<!\s)\$(?![\dA-Z{])`;
export const FORMULA = `${DISPLAY}|${PARENTHESES}|${DOLLARS}`;

const INLINE = new RegExp(`^(?:${FORMULA})`);
const BLOCK = new RegExp(String.raw`^ {0,3}(?:${DISPLAY})[ \t]*(?:\n|$)`);
const UNFINISHED_BLOCK = new RegExp(String.raw`^ {0,3}(?:\$\$${TEX}*[$\\]?|\\\[(?:(?!\\[[\]])${TEX})*\\?)$`);
export const OPENING_LINE = /\n {0,3}(?:\$\$|\\\[)/;
const OPENING_OR_BLANK_LINE = new RegExp(`${OPENING_LINE.source}|\n\n`);

export const inlineMaths: TokenizerExtension = {
  name: "maths",
  level: "inline",
  start: (source) => source.search(/\$|\\[([]/),
  tokenizer: (source) => toToken(INLINE.exec(source)),
};

/** A formula on lines of its own is found first, since those lines may look like a list or a heading. */
export const blockMaths: TokenizerExtension = {
  name: "maths",
  level: "block",
  start: (source) => interruption(source, BLOCK),
  tokenizer: (source) => toToken(BLOCK.exec(source)),
};

/** Until its closing mark has come, a formula is one paragraph, which `mend` holds back. */
export const unfinishedBlockMaths: TokenizerExtension = {
  name: "unfinished-maths",
  level: "block",
  start: (source) => interruption(source, UNFINISHED_BLOCK),
  tokenizer: (source) =>
    UNFINISHED_BLOCK.test(source)
      ? { type: "unfinished-maths", raw: source, text: source.trim() }
      : undefined,
};

/** Where a formula cuts short the paragraph at the start of the source. */
function interruption(source: string, formula: RegExp): number | undefined {
  const line = source.search(OPENING_OR_BLANK_LINE) + 1;
  return line && formula.test(source.slice(line)) ? line : undefined;
}

function toToken(match: RegExpExecArray | null): MathsToken | undefined {
  if (!match) return undefined;
  const [raw, doubleDollars, brackets, parentheses, dollars] = match;
  const displayed = doubleDollars ?? brackets;
  return { type: "maths", raw, tex: displayed ?? parentheses ?? dollars ?? "", display: !!displayed };
}
