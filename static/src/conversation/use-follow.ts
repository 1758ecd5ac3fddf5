import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

const NEAR_PX = 24;
const ROUNDING_PX = 2;

/**
 * Keeps a scroller at its bottom as it grows, for as long as the reader leaves it there.
 * When `first` changes, messages were added above and the reader keeps their place.
 */
export function useFollow({ first, last, justSent }: { first?: string; last?: string; justSent?: string }) {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useSignal(true);
  const seen = useRef({ top: 0, height: 0 });

  function adjust(shift = 0) {
    const element = scroller.current;
    if (!element) return;
    if (following.peek()) element.scrollTop = element.scrollHeight;
    else if (shift) element.scrollTop = seen.current.top + shift;
    seen.current = { top: element.scrollTop, height: element.scrollHeight };
  }

  function resume() {
    following.value = true;
    adjust();
  }

  /** The button that calls this goes away, and would take the keyboard's place in the page with it. */
  function goToLatest() {
    resume();
    scroller.current?.focus({ preventScroll: true });
  }

  /** Moves the view as if the reader had, so that it follows only if this leaves it at the bottom. */
  function scrollBy(pixels: number) {
    const element = scroller.current;
    if (!element) return;
    const top = element.scrollTop + pixels;
    // A short branch would not reach that far, so it gets blank space below it until `last` changes.
    setLeastHeight(`${Math.floor(top + element.clientHeight)}px`);
    element.scrollTop = top;
    following.value = element.scrollHeight - element.scrollTop - element.clientHeight < ROUNDING_PX;
    adjust();
  }

  function setLeastHeight(height: string) {
    const content = scroller.current?.firstElementChild;
    if (content instanceof HTMLElement) content.style.minHeight = height;
  }

  function onScroll() {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    const below = scrollHeight - scrollTop - clientHeight;
    // Only moving up stops the following, since the text may have grown after our own last scroll.
    // The least move counts, or a slow finger would be pulled back at every paint.
    if (scrollTop < seen.current.top) following.value = below < ROUNDING_PX;
    else if (below < NEAR_PX) following.value = true;
    seen.current.top = scrollTop;
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => adjust());
    for (const element of [scroller.current, scroller.current?.firstElementChild]) {
      if (element) observer.observe(element);
    }
    // Closing a line moves the view up. If another opens within that frame, it would pass for the reader's move.
    const toggles = new MutationObserver(() => adjust());
    if (scroller.current) toggles.observe(scroller.current, { subtree: true, attributeFilter: ["open"] });
    return () => {
      observer.disconnect();
      toggles.disconnect();
    };
  }, []);
  useLayoutEffect(() => setLeastHeight(""), [last]);
  useLayoutEffect(() => adjust((scroller.current?.scrollHeight ?? 0) - seen.current.height), [first]);
  useLayoutEffect(() => {
    if (justSent) resume();
  }, [justSent]);

  return { scroller, onScroll, goToLatest, scrollBy, isFollowing: following.value };
}
