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
  const json = compact.length > LONGEST_INDENTED ? compact : JSON.stringify(value ?? {}, null, 2);
  return revealUnseen(json).replace(/\\./g, (pair) => (pair === "\\n" ? "\\n\n" : pair));
}

/** The server keeps every digit of an integer, but JavaScript rounds a long one. */
export function hasRoundedNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(hasRoundedNumber);
}

function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
