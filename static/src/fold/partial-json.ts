/** Reads JSON that has not all arrived yet, such as a tool's input while it streams. */

export const MAX_DEPTH = 64;

const SPACE = /[ \t\n\r]*/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
const STRING_PIECE = /[^"\\\x00-\x1f]+|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4}/y;
const NUMBER = /-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?/y;
const WORD = /[a-z]+/y;
const LITERALS = ["true", "false", "null"];
// The server cannot store these, and a live view should show what will be stored.
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

/**
 * The value that `text` has spelled so far, or undefined.
 *
 * Reading stops at the end, at the first mistake, or where nesting passes MAX_DEPTH. Whatever is
 * open there counts as closed, and a key without a value is left out.
 */
export function parsePartial(text: string): unknown {
  return new Reader(text).value(0);
}

class Reader {
  private at = 0;

  constructor(private readonly text: string) {}

  value(depth: number): unknown {
    if (this.accept('"')) return this.string();
    if (depth < MAX_DEPTH && this.accept("[")) return this.items("]", () => this.value(depth + 1));
    if (depth < MAX_DEPTH && this.accept("{")) {
      return Object.fromEntries(this.items("}", () => this.member(depth + 1)));
    }
    const digits = this.take(NUMBER);
    return digits ? finite(Number(digits)) : this.literal();
  }

  private items<Item>(closer: string, readItem: () => Item | undefined): Item[] {
    const items: Item[] = [];
    let more = !this.accept(closer);
    while (more) {
      const item = readItem();
      if (item === undefined) break;
      items.push(item);
      more = !this.accept(closer) && this.expect(",");
    }
    return items;
  }

  private member(depth: number): [string, unknown] | undefined {
    if (!this.expect('"')) return undefined;
    const key = this.string();
    const value = this.expect(":") ? this.value(depth) : undefined;
    return value === undefined ? undefined : [key, value];
  }

  private string(): string {
    const start = this.at;
    // Piece by piece, because one pattern for a long string overflows the regex engine's stack.
    while (this.take(STRING_PIECE));
    const body = this.text.slice(start, this.at);
    if (this.text[this.at] === '"') this.at++;
    else this.stop();
    return JSON.parse(`"${body}"`).replace(UNSTORABLE, "\ufffd");
  }

  private literal(): unknown {
    const word = this.take(WORD);
    const name = word && LITERALS.find((literal) => literal.startsWith(word));
    if (!LITERALS.includes(word)) this.stop();
    return name ? JSON.parse(name) : undefined;
  }

  private expect(mark: string): boolean {
    const found = this.accept(mark);
    if (!found) this.stop();
    return found;
  }

  private accept(mark: string): boolean {
    this.take(SPACE);
    const found = this.text[this.at] === mark;
    if (found) this.at++;
    return found;
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const taken = pattern.exec(this.text)?.[0] ?? "";
    this.at += taken.length;
    return taken;
  }

  /** Skip to the end, so that every enclosing value ends here too. */
  private stop(): void {
    this.at = this.text.length;
  }
}

function finite(number: number): number | null {
  return Number.isFinite(number) ? number : null;
}
