import type { Links, Token } from "marked";
import { lexBlocks, Memory } from "./lexer.ts";
import { withoutStandIns } from "./stand-ins.ts";
import { withoutBareMarks } from "./unfinished.ts";

// What follows can still change the last block, and join it to the one before (as a list's next item).
const OPEN_BLOCKS = 2;

/** Splits a growing text into Markdown blocks. A finished block is parsed once and stays the same object. */
export class Blocks {
  /** The link definitions so far. It stays the same object until they change. */
  links: Links = {};
  private readonly memory = new Memory();
  private lastRead = "";
  private finished: Token[] = [];
  private finishedText = "";
  private finishedLinks: Links = {};

  read(source: string, growing: boolean): Token[] {
    const whole = withoutStandIns(source).replace(/\r\n?/g, "\n");
    const text = growing ? withoutBareMarks(whole) : whole;
    if (!whole.startsWith(this.lastRead) || !text.startsWith(this.finishedText)) this.forget();
    this.lastRead = whole;
    const { blocks, links } = lexBlocks(text.slice(this.finishedText.length), this.memory);
    const all = [...this.finished, ...blocks];
    this.define({ ...links, ...this.finishedLinks });
    this.keepFinished(blocks, text);
    return all;
  }

  private forget(): void {
    this.finished = [];
    this.finishedText = "";
    this.finishedLinks = {};
  }

  private define(links: Links): void {
    if (JSON.stringify(links) !== JSON.stringify(this.links)) this.links = links;
  }

  private keepFinished(blocks: Token[], text: string): void {
    const firstOpen = blocks.filter(({ type }) => type !== "space").at(-OPEN_BLOCKS);
    const finished = blocks.slice(0, firstOpen ? blocks.indexOf(firstOpen) : 0);
    const raw = finished.map((block) => block.raw).join("");
    // An indented line is code anywhere but right below a definition.
    if (finished.at(-1)?.type === "def") return;
    // The lexer does not always give back its input exactly, and then the offset would be wrong.
    if (!raw || !text.startsWith(raw, this.finishedText.length)) return;
    this.finished = this.finished.concat(finished);
    this.finishedText += raw;
    if (raw.includes("]:")) this.finishedLinks = { ...lexBlocks(raw).links, ...this.finishedLinks };
  }
}
