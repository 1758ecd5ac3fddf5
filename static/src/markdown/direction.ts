import { CJK_LETTERS, RIGHT_TO_LEFT } from "./scripts.ts";

const SAMPLE_CHARACTERS = 1000;
const NOT_PROSE = /`[^`]*`|\$[^$]*\$|\\\(.*?\\\)|https?:\S*/g;
const WORD = new RegExp(String.raw`[${CJK_LETTERS}]|\p{L}[\p{L}\p{M}]*`, "gu");
const IS_RIGHT_TO_LEFT = new RegExp(`[${RIGHT_TO_LEFT}]`, "u");

/** By most of the words. `dir="auto"` goes by the first, which in Arabic about Python is often "Python". */
export function directionOf(text: string): "ltr" | "rtl" | undefined {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  if (!IS_RIGHT_TO_LEFT.test(sample)) return /\p{L}/u.test(sample) ? "ltr" : undefined;
  const words: string[] = sample.replace(NOT_PROSE, " ").match(WORD) ?? [];
  const others = words.filter((word) => !IS_RIGHT_TO_LEFT.test(word));
  const rightToLeft = words.length - others.length;
  // A name says less about the language around it than other words do.
  const leftToRight = others.length - others.filter((word) => /^\p{Lu}/u.test(word)).length / 2;
  if (IS_RIGHT_TO_LEFT.test(words[0] ?? "")) return rightToLeft * 3 >= leftToRight ? "rtl" : "ltr";
  return rightToLeft > Math.max(1, leftToRight) ? "rtl" : "ltr";
}
