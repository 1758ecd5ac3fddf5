import { Lexer, type Links, Marked, type Token, Tokenizer, type Tokens } from "marked";
import { ListBeginnings, TableBeginnings } from "./beginnings.ts";
import { footnote, footnoteReference } from "./footnote-syntax.ts";
import { bareLink, InlineTokenizer, SAFE_ADDRESS } from "./inline-syntax.ts";
import { blockMaths, inlineMaths, OPENING_LINE, unfinishedBlockMaths } from "./maths-syntax.ts";
import { hidePlainMarks, reveal } from "./stand-ins.ts";
import { cellText, hideInnerBars } from "./table-cells.ts";

const DEEPEST = 10;
const SPARE_LEAVES = 1000;
const COMPARISON = /^>(?:=|[$€£]?\d)/;
const SPACED_COMPARISON = /^> [$€£]?\d/;
const CRON_LINE = /^ {0,3}\*(?: \*){4}(?!\S)/;
const TEXT_FIELDS = ["raw", "text", "href", "title", "label"];

// Of two that match, the later one wins.
const extensions = [inlineMaths, bareLink, footnoteReference, unfinishedBlockMaths, blockMaths, footnote];
const OPTIONS = new Marked({ gfm: true, breaks: true, extensions }).defaults;

/** What one lexing of a growing text leaves for the next. */
export class Memory {
  readonly lists = new ListBeginnings();
  readonly tables = new TableBeginnings();
}

/** Only the outline. The text of a paragraph, item or cell is left for `lexInline`, for when it has changed. */
export function lexBlocks(text: string, memory = new Memory()): { blocks: Token[]; links: Links } {
  const lexer = new BoundedLexer(text, new BlockTokenizer(memory));
  try {
    return { blocks: lexer.blockTokens(text, []), links: lexer.tokens.links };
  } catch {
    return { blocks: [verbatim(text, true)], links: {} };
  }
}

export function lexInline(text: string, links: Links): Token[] {
  const lexer = new BoundedLexer(text, new InlineTokenizer(text));
  Object.assign(lexer.tokens.links, links);
  const tokens = lexer.inlineTokens(hidePlainMarks(text));
  tokens.forEach(revealMarks);
  return tokens;
}

function revealMarks(token: Tokens.Generic): void {
  for (const field of TEXT_FIELDS) token[field] &&= reveal(token[field]);
  token.tokens?.forEach(revealMarks);
}

/** What would take unbounded time or stack is left as it was written. */
class BoundedLexer extends Lexer {
  private depth = 0;
  leavesLeft: number;

  constructor(text: string, tokenizer: Tokenizer) {
    super({ ...OPTIONS, tokenizer });
    this.leavesLeft = SPARE_LEAVES + text.length / 2;
  }

  override blockTokens<List extends Token[]>(text: string, tokens: List, clipped?: boolean): List {
    if (this.depth < DEEPEST) this.deeper(() => super.blockTokens(text, tokens, clipped));
    else tokens.push(verbatim(text, true));
    return tokens;
  }

  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if (this.depth < DEEPEST) this.deeper(() => super.inlineTokens(text, tokens));
    else tokens.push(verbatim(text, false));
    return tokens;
  }

  override inline(text: string, tokens?: Token[]): Token[] {
    this.spend(1);
    return super.inline(text, tokens);
  }

  /** Short rows are padded to the header's width, so a small text can ask for millions of cells. */
  spend(leaves: number): void {
    this.leavesLeft -= leaves;
    if (this.leavesLeft < 0) throw new RangeError("Too many cells");
  }

  private deeper(lex: () => void): void {
    this.depth++;
    lex();
    this.depth--;
  }
}

class BlockTokenizer extends Tokenizer {
  declare lexer: BoundedLexer;

  constructor(private readonly memory: Memory) {
    super();
  }

  override hr(source: string) {
    return CRON_LINE.test(source) ? undefined : super.hr(source);
  }

  override list(source: string) {
    if (CRON_LINE.test(source)) return undefined;
    return this.memory.lists.read(source, (rest) => super.list(rest));
  }

  override table(source: string) {
    const { leavesLeft } = this.lexer;
    const table = this.memory.tables.read(source, (rest) => this.tableWithWholeCells(rest));
    // Remembered cells count as well, or each paint could add as many again.
    const spent = leavesLeft - this.lexer.leavesLeft;
    if (table) this.lexer.spend((table.rows.length + 1) * table.header.length - spent);
    return table;
  }

  private tableWithWholeCells(source: string) {
    const lines = this.rules.block.table.exec(source)?.[0];
    const table = lines && super.table(hideInnerBars(lines));
    if (!table) return undefined;
    for (const cell of [table.header, ...table.rows].flat()) cell.text = cellText(cell.text);
    return { ...table, raw: source.slice(0, table.raw.length) };
  }

  /** ">= 18" and the item "- > 25 kg" compare, and would lose their sign as quotes. */
  override blockquote(source: string) {
    const compares = COMPARISON.test(source) || (!this.lexer.state.top && SPACED_COMPARISON.test(source));
    return compares ? undefined : super.blockquote(source);
  }

  /** "[Ann]: Hello" is a line of dialogue. */
  override def(source: string) {
    const definition = super.def(source);
    return definition && SAFE_ADDRESS.test(definition.href) ? definition : undefined;
  }

  /** A lone `=` in a formula does not underline the sentence that leads up to it. */
  override lheading(source: string) {
    const lines = this.rules.block.lheading.exec(source)?.[0];
    return lines && !OPENING_LINE.test(lines) ? super.lheading(source) : undefined;
  }
}

/** Raw HTML is shown as text, and so is this. */
function verbatim(text: string, block: boolean): Token {
  return { type: "html", raw: text, text, block, pre: false };
}
