import { Lexer, type Links, Marked, type Token, Tokenizer } from "marked";
import { blockMaths, inlineMaths, OPENING_LINE, unfinishedBlockMaths } from "./maths-syntax.ts";

const DEEPEST = 10;
const SPARE_LEAVES = 1000;

const extensions = [inlineMaths, blockMaths, unfinishedBlockMaths];
const OPTIONS = new Marked({ gfm: true, breaks: true, extensions }).defaults;

/** Only the outline. The text of a paragraph, item or cell is left for `lexInline`, for when it has changed. */
export function lexBlocks(text: string): { blocks: Token[]; links: Links } {
  const lexer = new BoundedLexer(text);
  try {
    return { blocks: lexer.blockTokens(text, []), links: lexer.tokens.links };
  } catch {
    return { blocks: [verbatim(text, true)], links: {} };
  }
}

export function lexInline(text: string, links: Links): Token[] {
  const lexer = new BoundedLexer(text);
  Object.assign(lexer.tokens.links, links);
  return lexer.inlineTokens(text);
}

/** What would take unbounded time or stack is left as it was written. */
class BoundedLexer extends Lexer {
  private depth = 0;
  private leavesLeft: number;

  constructor(text: string) {
    super({ ...OPTIONS, tokenizer: new MathsAwareTokenizer() });
    this.leavesLeft = SPARE_LEAVES + text.length / 2;
  }

  override blockTokens<Tokens extends Token[]>(text: string, tokens: Tokens, clipped?: boolean): Tokens {
    if (this.depth < DEEPEST) this.deeper(() => super.blockTokens(text, tokens, clipped));
    else tokens.push(verbatim(text, true));
    return tokens;
  }

  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if (this.depth < DEEPEST) this.deeper(() => super.inlineTokens(text, tokens));
    else tokens.push(verbatim(text, false));
    return tokens;
  }

  /** Short rows are padded to the header's width, so a small text can ask for millions of cells. */
  override inline(text: string, tokens?: Token[]): Token[] {
    if (--this.leavesLeft < 0) throw new RangeError("Too many cells");
    return super.inline(text, tokens);
  }

  private deeper(lex: () => void): void {
    this.depth++;
    lex();
    this.depth--;
  }
}

class MathsAwareTokenizer extends Tokenizer {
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
