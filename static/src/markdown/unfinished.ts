// What a growing text holds back or closes, so that its marks never show raw.
import remend from "remend";
import { FORMULA } from "./maths-syntax.ts";

const BARE_MARKS = /^(?:[\s#>*+=_`~|:-]|\d{1,9}[.)]|\[[ x]?\]?)*(?:\d{1,9})?$/;
const LONGEST_BARE_MARKS = 1000;
const TABLE_WITHOUT_RULE = /(?:^|\n)\|.*$/;
const DANGLING_MARKS = /(?:(?<![^\s(])[*_~`]{1,3}|!?\[|\\)$/;
const LABEL_WITHOUT_ADDRESS = /!?\[([^[\]]*)\]$/;
const UNFINISHED_IMAGE = /!(?=\[[^[\]]*(?:\]\([^()]*)?$)/;

const CODE = "(?<code>`+)[^]*?(?:\\k<code>|$)";
const OPENING = String.raw`(?<opening>\$\$|\\[([](?!\w*\\\])|\$(?!\s))`;
const SPANS = new RegExp(String.raw`${CODE}|(?<formula>${FORMULA})|${OPENING}|\\.`, "g");
const SIGN_OF_PROSE = /^[^\\^_{=]*[\s,][\p{L}]{3}|\n|\$|.{200}/u;
const STAND_IN = "\ue000";

/** Drops a last line that is only marks so far: it may yet be a bullet, a heading, a fence or a table's rule. */
export function withoutBareMarks(text: string): string {
  const start = text.lastIndexOf("\n") + 1;
  const line = text.slice(start);
  const isBare = line.length < LONGEST_BARE_MARKS && BARE_MARKS.test(line) && !/^\d+$/.test(text);
  return isBare ? text.slice(0, start) : text;
}

/** Closes the marks that the text of a paragraph, item or cell has opened so far. */
export function mend(text: string): string {
  const { prose, formulas } = setFormulasAside(text.trimEnd().replace(TABLE_WITHOUT_RULE, ""));
  const settled = prose
    .replace(DANGLING_MARKS, "")
    .replace(LABEL_WITHOUT_ADDRESS, "$1")
    .replace(UNFINISHED_IMAGE, "")
    .trimEnd();
  const closed = remend(settled, { linkMode: "text-only", katex: false, htmlTags: false });
  return closed.replaceAll(STAND_IN, () => formulas.shift() ?? STAND_IN);
}

/** TeX is full of what would pass for open marks. An unfinished formula is dropped. */
function setFormulasAside(text: string): { prose: string; formulas: string[] } {
  const formulas = [];
  let prose = "";
  let done = 0;
  for (const { groups, index } of text.matchAll(SPANS)) {
    if (groups?.formula) {
      formulas.push(groups.formula);
      prose += text.slice(done, index) + STAND_IN;
      done = index + groups.formula.length;
    } else if (groups?.opening && mayBecomeFormula(groups.opening, text.slice(index + 1))) {
      return { prose: prose + text.slice(done, index), formulas };
    }
  }
  return { prose: prose + text.slice(done), formulas };
}

/** A price waits only until the next word. */
function mayBecomeFormula(opening: string, rest: string): boolean {
  return opening !== "$" || !SIGN_OF_PROSE.test(rest);
}
