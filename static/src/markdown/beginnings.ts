// A list or table can stay open for a whole reply. Its settled entries are lexed once, and stay the same objects.
import type { Tokens } from "marked";

const SHORTEST = 500;
// The last entry may still change, and the one before it shows that the block goes on.
const OPEN_ENTRIES = 2;

interface Beginning<Block> {
  /** The block without its open entries. */
  settled: Block;
  /** What a source has to start with: the settled entries and the next. */
  proof: string;
}

abstract class Beginnings<Block extends { raw: string }> {
  private readonly known = new Map<string, Beginning<Block>>();

  /** Gives what `lex(source)` would. */
  read(source: string, lex: (source: string) => Block | undefined): Block | undefined {
    const key = source.slice(0, SHORTEST);
    const known = this.known.get(key);
    const settled = known && source.startsWith(known.proof) ? known.settled : undefined;
    const rest = settled && lex(this.leadIn(settled) + source.slice(settled.raw.length));
    const block = settled && rest ? this.join(settled, rest) : lex(source);
    const beginning = block && block.raw.length > SHORTEST && this.beginningOf(block);
    if (beginning) this.known.set(key, beginning);
    return block;
  }

  /** What the rest needs before it, to be lexed as the same kind of block. */
  protected abstract leadIn(settled: Block): string;
  protected abstract join(settled: Block, rest: Block): Block;
  protected abstract beginningOf(block: Block): Beginning<Block> | undefined;
}

export class ListBeginnings extends Beginnings<Tokens.List> {
  protected leadIn() {
    return "";
  }

  protected join(settled: Tokens.List, rest: Tokens.List) {
    return { ...settled, raw: settled.raw + rest.raw, items: settled.items.concat(rest.items) };
  }

  protected beginningOf(list: Tokens.List) {
    const items = list.items.slice(0, -OPEN_ENTRIES);
    const next = list.items[items.length];
    // A link is defined only by lexing its definition.
    if (!next || items.length === 0 || list.raw.includes("]:")) return undefined;
    const length = items.reduce((sum, { raw }) => sum + raw.length, 0);
    const settled = { ...list, items, raw: list.raw.slice(0, length) };
    return { settled, proof: list.raw.slice(0, length + next.raw.length) };
  }
}

export class TableBeginnings extends Beginnings<Tokens.Table> {
  protected leadIn({ raw }: Tokens.Table) {
    return `${raw.split("\n", 2).join("\n")}\n`;
  }

  protected join(settled: Tokens.Table, rest: Tokens.Table) {
    const raw = settled.raw + rest.raw.slice(this.leadIn(settled).length);
    return { ...settled, raw, rows: settled.rows.concat(rest.rows) };
  }

  protected beginningOf(table: Tokens.Table) {
    const rows = table.rows.slice(0, -OPEN_ENTRIES);
    if (rows.length === 0) return undefined;
    const proof = withoutLastLine(table.raw);
    return { settled: { ...table, rows, raw: withoutLastLine(proof) }, proof };
  }
}

function withoutLastLine(text: string): string {
  return text.slice(0, text.trimEnd().lastIndexOf("\n") + 1);
}
