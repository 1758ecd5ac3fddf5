import type { Call } from "../store/calls.ts";

// Characters that draw nothing, pass for a space, or reorder their neighbours. U+2800 is blank Braille.
const UNSEEN = /(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
// Indenting multiplies the size of a deeply nested value.
const LONGEST_INDENTED = 8000;

export function revealUnseen(text: string): string {
  return text.replace(UNSEEN, (character) => character.split("").map(escapeUnit).join(""));
}

/** As JSON in which every character shows, so that no two values look alike. A `\n` also breaks the line. */
export function spellOut(value: unknown): string {
  const compact = JSON.stringify(value ?? {});
  return spellOutJson(compact.length > LONGEST_INDENTED ? compact : JSON.stringify(value ?? {}, null, 2));
}

/** JavaScript rounds a long integer. A request for approval that holds one brings its input as text too. */
export function spellOutInput({ input, approval }: Pick<Call, "input" | "approval">): string {
  const exact = (approval as { descriptor?: { inputText?: string } } | undefined)?.descriptor?.inputText;
  return exact ? spellOutJson(exact) : spellOut(input);
}

function spellOutJson(json: string): string {
  return revealUnseen(json).replace(/\\./g, (pair) => (pair === "\\n" ? "\\n\n" : pair));
}

function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
