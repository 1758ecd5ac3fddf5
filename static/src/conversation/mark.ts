const HIGHLIGHT = "found";
const MOST_HIGHLIGHTS = 500;

/** The message that an address points at, and the words that a search found in it. */
export interface Mark {
  message: string;
  words?: string[];
}

/** Scrolls to a message, or to the first of the words if that is far down in it. Returns the undoing. */
export function showMarked(scroller: HTMLElement, message: HTMLElement, words: string[] = []): () => void {
  const ranges = rangesOf(words, message);
  const { top, height } = scroller.getBoundingClientRect();
  const start = message.getBoundingClientRect().top - height / 8;
  const word = (ranges[0]?.getBoundingClientRect().top ?? start) - height / 2;
  scroller.scrollTop += Math.max(start, word) - top;
  message.focus({ preventScroll: true });
  CSS.highlights?.set(HIGHLIGHT, new Highlight(...ranges));
  return () => CSS.highlights?.delete(HIGHLIGHT);
}

function rangesOf(words: string[], within: HTMLElement): Range[] {
  if (words.length === 0) return [];
  const literal = (word: string) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = new RegExp(words.map(literal).join("|"), "gi");
  const texts = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
  const ranges: Range[] = [];
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    for (const match of text.textContent?.matchAll(pattern) ?? []) {
      const range = new Range();
      range.setStart(text, match.index);
      range.setEnd(text, match.index + match[0].length);
      if (ranges.push(range) === MOST_HIGHLIGHTS) return ranges;
    }
  }
  return ranges;
}
