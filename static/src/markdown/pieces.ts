// A very long paragraph or listing is handled in pieces, so that a paint costs the same however long it grows.
import { useRef } from "preact/hooks";
import { mend } from "./unfinished.ts";

const LONGEST_PIECE = 4000;
const CUTS_TRIED = 8;

/** `cut` says where a piece ends. It is asked once for each, however often the text grows. */
export function usePieces(text: string, cut: (start: string) => number): string[] {
  const cuts = useRef<{ start: string; piece: string }[]>([]).current;
  const pieces = [];
  let rest = text;
  while (rest.length > LONGEST_PIECE) {
    const start = rest.slice(0, LONGEST_PIECE);
    const known = cuts[pieces.length];
    const piece: string = known?.start === start ? known.piece : start.slice(0, cut(start));
    cuts[pieces.length] = { start, piece };
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return [...pieces, rest];
}

/** Where the first piece of this prose ends: if possible after a sentence, and inside no mark. */
export function proseCut(start: string): number {
  const closesItsMarks = (cut: number) => mend(start.slice(0, cut)) === start.slice(0, cut).trimEnd();
  const sentences = cutsAfter(/\n|[.!?] |[。！？]/g, start).slice(-CUTS_TRIED);
  return sentences.findLast(closesItsMarks) ?? cutsAfter(/\s/g, start).at(-1) ?? anywhere(start);
}

/** The highlighter starts each piece afresh, so a cut is best made between two top-level definitions. */
export function codeCut(start: string): number {
  return cutsAfter(/\n\n(?=\S)/g, start).at(-1) ?? cutsAfter(/\n/g, start).at(-1) ?? anywhere(start);
}

/** Only in the second half, so that no piece is tiny. */
function cutsAfter(pattern: RegExp, text: string): number[] {
  const half = LONGEST_PIECE / 2;
  return [...text.slice(half).matchAll(pattern)].map((match) => half + match.index + match[0].length);
}

function anywhere(text: string): number {
  const splitsCharacter = /[\ud800-\udbff]$/.test(text);
  return splitsCharacter ? text.length - 1 : text.length;
}
