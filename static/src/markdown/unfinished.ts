// What a growing text holds back or closes, so that its marks never show raw.
import remend from "remend";
import { CJK } from "./scripts.ts";
import { spansOf } from "./spans.ts";
import { hide, hidePlainMarks, reveal } from "./stand-ins.ts";

const BARE_MARKS = /^(?:[\s#>*+=_`~|:-]|\d{1,9}[.)]|\[[ x]?\]?)*(?:\d{1,9})?$/;
const LONGEST_BARE_MARKS = 1000;
const TABLE_WITHOUT_RULE = /(?:^|\n)\|.*$/;
const DANGLING_MARKS = /(?:(?<![^\s(])[*_~`]{1,3}|!?\[\d*|\[\^[^\s\]]*|\\)$/;
// Stars that mean nothing so far may be the first of two, or come before a word.
const LAST_PLAIN_STARS = new RegExp(`${hide("*")}{1,3}$`);
const LABEL_WITHOUT_ADDRESS = /!?\[(?!\^|\d+\])([^[\]]*)\]$/;
const UNFINISHED_IMAGE = /!(?=\[[^[\]]*(?:\]\([^()]*)?$)/;
// What may become `\begin{align}` or `\boxed`.
const UNFINISHED_COMMAND = /(?<!\S)\\b[a-z]*(?:\{[a-zA-Z]*\*?)?$/;

const SIGN_OF_PROSE = new RegExp(String.raw`^[^\\^_{=]*(?:[\s,]\p{L}{3}|[${CJK}])`, "u");
const TOO_LATE_TO_CLOSE = /^\{|\n|\$|.{200}/;

/** Drops a last line that is only marks so far: it may yet be a bullet, a heading, a fence or a table's rule. */
export function withoutBareMarks(text: string): string {
  const start = text.lastIndexOf("\n") + 1;
  const line = text.slice(start);
  const isBare = line.length < LONGEST_BARE_MARKS && BARE_MARKS.test(line) && !/^\d+$/.test(text);
  return isBare ? text.slice(0, start) : text;
}

/** Closes the marks that the text of a paragraph, item or cell has opened so far. */
export function mend(text: string): string {
  const written = withoutOpenFormula(text.trimEnd().replace(TABLE_WITHOUT_RULE, ""));
  const settled = hidePlainMarks(written.replace(UNFINISHED_COMMAND, ""))
    .replace(LAST_PLAIN_STARS, "")
    .replace(DANGLING_MARKS, "")
    .replace(LABEL_WITHOUT_ADDRESS, "$1")
    .replace(UNFINISHED_IMAGE, "")
    .trimEnd();
  return reveal(
    remend(settled, { linkMode: "text-only", katex: false, htmlTags: false, singleTilde: false }),
  );
}

function withoutOpenFormula(text: string): string {
  // With its code closed, so that the dollar in "`echo $PA" opens nothing.
  const isInCode = text.split("`").length % 2 === 0;
  for (const { kind, start, raw } of spansOf(isInCode ? `${text}\`` : text)) {
    if (kind === "opening" && mayBecomeFormula(raw, text.slice(start + raw.length)))
      return text.slice(0, start);
  }
  return text;
}

/** A price waits only until the next word. */
function mayBecomeFormula(opening: string, rest: string): boolean {
  if (opening === "$") return !SIGN_OF_PROSE.test(rest) && !TOO_LATE_TO_CLOSE.test(rest);
  return opening !== "$$" || rest.startsWith("\n") || !SIGN_OF_PROSE.test(rest);
}
