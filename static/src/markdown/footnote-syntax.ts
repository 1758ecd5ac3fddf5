// A note stays where the model wrote it. Plugins gather notes at the end, which needs the whole text at each
// paint, and drop those that nothing refers to.
import type { TokenizerExtension } from "marked";

export interface FootnoteToken {
  type: "footnote" | "footnote-reference";
  raw: string;
  label: string;
  text: string;
}

const NOTE = /^ {0,3}\[\^([^\s[\]]+)\]:(.*(?:\n+(?: {2}|\t).*)*)/;
const REFERENCE = /^\[\^([^\s[\]]+)\](?!\(http)/;

export const footnote: TokenizerExtension = {
  name: "footnote",
  level: "block",
  start(source) {
    const line = source.search(/\n\[\^|\n\n/) + 1;
    return line && NOTE.test(source.slice(line)) ? line : undefined;
  },
  tokenizer(source) {
    const [raw, label, text = ""] = NOTE.exec(source) ?? [];
    if (!raw) return undefined;
    this.lexer.tokens.links[`^${label}`] = { href: "" };
    return { type: "footnote", raw, label, text: text.trim() };
  },
};

/** A number is one before its note has come. Anything else needs its note, since `[^a-z]` may be a pattern. */
export const footnoteReference: TokenizerExtension = {
  name: "footnote-reference",
  level: "inline",
  tokenizer(source) {
    const [raw, label = ""] = REFERENCE.exec(source) ?? [];
    const isNote = /^\d+$/.test(label) || this.lexer.tokens.links[`^${label}`];
    return raw && isNote ? { type: "footnote-reference", raw, label, text: "" } : undefined;
  },
};
