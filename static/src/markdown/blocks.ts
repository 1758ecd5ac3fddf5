import { Lexer, type Token } from "marked";
import remend from "remend";

const LINK_DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m;
// What follows can still change the last block, and join it to the one before (as a list's next item).
const OPEN_BLOCKS = 2;

/** Splits a growing text into Markdown blocks. A finished block is parsed once and stays the same object. */
export class Blocks {
  private finished: Token[] = [];
  private finishedText = "";

  read(source: string, growing: boolean): Token[] {
    const text = source.replace(/\r\n?/g, "\n");
    // A definition changes links anywhere in the text, so then no block is ever finished.
    if (LINK_DEFINITION.test(text) || !text.startsWith(this.finishedText)) {
      this.finished = [];
      this.finishedText = "";
    }
    const open = this.keepFinished(lex(text.slice(this.finishedText.length)), text);
    return [...this.finished, ...(growing ? mendLast(open) : open)];
  }

  /** Returns the blocks that are still open. */
  private keepFinished(blocks: Token[], text: string): Token[] {
    const firstOpen = blocks.filter(({ type }) => type !== "space").at(-OPEN_BLOCKS);
    const finished = blocks.slice(0, firstOpen ? blocks.indexOf(firstOpen) : 0);
    const finishedText = this.finishedText + finished.map(({ raw }) => raw).join("");
    // The lexer does not always give back its input exactly, and then the offset would be wrong.
    if (!text.startsWith(finishedText)) return blocks;
    this.finished.push(...finished);
    this.finishedText = finishedText;
    return blocks.slice(finished.length);
  }
}

function lex(text: string): Token[] {
  return new Lexer({ gfm: true, breaks: true }).lex(text);
}

/** Closes the marks that the last block has opened so far, so that they never show raw. */
function mendLast(blocks: Token[]): Token[] {
  const last = blocks.at(-1);
  if (!last || last.type === "code") return blocks;
  const mended = remend(last.raw, { linkMode: "text-only", katex: false, htmlTags: false });
  return mended === last.raw ? blocks : [...blocks.slice(0, -1), ...lex(mended)];
}
