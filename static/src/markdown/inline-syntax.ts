// Where the page reads a paragraph differently from GitHub's Markdown.
import { type Links, Tokenizer, type TokenizerExtension } from "marked";
import cjkFriendly from "marked-cjk-friendly";
import { CJK, CJK_LETTERS, CJK_PUNCTUATION } from "./scripts.ts";

export const SAFE_ADDRESS = /^(https?:\/\/|mailto:)/i;

const HAS_CJK = new RegExp(`[${CJK}]`, "u");
// Korean and Chinese go on right after an address. In an encyclopedia's, such letters are the article's name.
const WORD_AFTER_LINK = String.raw`(?<=[\w)][.,]?)[${CJK_LETTERS}](?<!/wiki/.{0,200})`;
const BARE_LINK = new RegExp(
  String.raw`^(?:https?://|www\.)(?:(?!${WORD_AFTER_LINK})[^\s<“”«»…—،؛؟${CJK_PUNCTUATION}])+`,
  "u",
);
const CITATION = /^\[\d+\](?=\[\d+\])/;

const cjk = cjkFriendly().tokenizer as Pick<Tokenizer, "emStrong" | "del">;

export class InlineTokenizer extends Tokenizer {
  /** The plugin replaces all of marked's rules for emphasis, so other scripts go without it. */
  private readonly emphasis: typeof cjk;

  constructor(text: string) {
    super();
    this.emphasis = HAS_CJK.test(text) ? cjk : Tokenizer.prototype;
  }

  override emStrong(source: string, masked: string, previous?: string) {
    return this.emphasis.emStrong.call(this, source, masked, previous);
  }

  /** One tilde is a range or "about", as in "3~5 days". Only two strike out. */
  override del(source: string, masked: string, previous?: string) {
    return source.startsWith("~~") ? this.emphasis.del.call(this, source, masked, previous) : undefined;
  }

  /** `[1][2]` is two citations, and not a link to the second that is labelled "1". */
  override reflink(source: string, links: Links) {
    return super.reflink(CITATION.exec(source)?.[0] ?? source, links);
  }
}

/** Ends an address at punctuation that has no space after it. */
export const bareLink: TokenizerExtension = {
  name: "bare-link",
  level: "inline",
  start: (source) => source.search(/www\.(?<=[^\0-\x7f]www\.)/),
  tokenizer(source) {
    const address = !this.lexer.state.inLink && BARE_LINK.exec(source)?.[0];
    return address ? this.lexer.options.tokenizer?.url(address) : undefined;
  },
};
