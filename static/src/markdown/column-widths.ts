import type { Tokens } from "marked";

const CHARACTER_EM = 0.6;
const PADDING_EM = 1.5;
// In characters. A column is never squeezed below its text or a long word, and a very long text earns no more room.
const SHORTEST = 5;
const LONG_WORD = 12;
const LONGEST = 60;

/** CSS properties that share a long table's width among its columns, by the text in its first rows. */
export function columnWidths(rows: Tokens.TableCell[][]): Record<string, string> {
  const lengths = (rows[0] ?? []).map((_, column) =>
    Math.max(SHORTEST, ...rows.map((cells) => Math.min(cells[column]?.text.length ?? 0, LONGEST))),
  );
  const spare = `max(0em, 99cqi - ${sum(lengths.map(leastEm))}em)`;
  const total = sum(lengths);
  const widths = lengths.map((length) => `calc(${leastEm(length)}em + ${length / total} * ${spare})`);
  return Object.fromEntries(widths.map((width, column) => [`--column-${column}`, width]));
}

function leastEm(length: number): number {
  return Math.min(length, LONG_WORD) * CHARACTER_EM + PADDING_EM;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
