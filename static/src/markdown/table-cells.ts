// GitHub's rule splits a row at every bar, and drops the cells that the header has no column for.
import { type Span, spansOf } from "./spans.ts";
import { hide, reveal } from "./stand-ins.ts";

const BAR = /\|(?<=(?<!\\)(?:\\\\)*\|)/g;
const LINE_BREAK = /(?<!`)(`+)(?!`).*?\1|(<br\s*\/?>)/gi;

/** Hides each bar that does not end a cell. The table keeps its length. */
export function hideInnerBars(table: string): string {
  const lines = table.split("\n");
  const columns = lines[1]?.match(/-+/g)?.length ?? 0;
  return lines.map((row) => joinSurplus(hideBarsInSpans(row, columns), columns)).join("\n");
}

/** The text of a cell as the model wrote it. Markdown has no other way than `<br>` to break a line in one. */
export function cellText(hidden: string): string {
  const text = reveal(hidden);
  const broken = text.replace(LINE_BREAK, (found, _, lineBreak) => (lineBreak ? "\n" : found));
  return broken.trim() ? broken : text;
}

function hideBarsInSpans(row: string, columns: number): string {
  // In a row that fits as it is, two cells that each hold a stray mark are not one span.
  const fits = dividers(row).length + 1 === columns;
  let hidden = "";
  for (const span of spansOf(row)) {
    if (span.kind === "opening" || (fits && span.raw.search(BAR) >= 0)) continue;
    hidden += row.slice(hidden.length, span.start) + withBarsHidden(span);
  }
  return hidden + row.slice(hidden.length);
}

/** In a formula, `\|` in pairs is a norm. One alone was escaped for the table's sake, as in `P(A\|B)`. */
function withBarsHidden({ kind, raw }: Span): string {
  const escaped = raw.split("\\|").length - 1;
  const isNorm = kind === "formula" && escaped % 2 === 0;
  return raw.replace(isNorm ? /\|/g : BAR, hide);
}

/** Cells past the last column become part of it. */
function joinSurplus(row: string, columns: number): string {
  const surplus = new Set(dividers(row.replace(/(?<![\s|])[\s|]+$/, "")).slice(columns - 1));
  return row.replace(BAR, (bar, index) => (surplus.has(index) ? hide(bar) : bar));
}

/** Where the bars between cells are, without those at the row's ends. */
function dividers(row: string): number[] {
  const first = row.length - row.trimStart().length;
  const last = row.trimEnd().length - 1;
  return [...row.matchAll(BAR)].map(({ index }) => index).filter((index) => index > first && index < last);
}
