import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

const NEAR_PX = 24;

/**
 * Keeps a scroller at its bottom as it grows, for as long as the reader leaves it there.
 * When `first` changes, messages were added above and the reader keeps their place.
 */
export function useFollow({ first, justSent }: { first?: string; justSent?: string }) {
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

  function onScroll() {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    // Only moving up stops the following: the text may have grown since our own last scroll.
    if (scrollHeight - scrollTop - clientHeight < NEAR_PX) following.value = true;
    else if (scrollTop < seen.current.top) following.value = false;
    seen.current.top = scrollTop;
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => adjust());
    for (const element of [scroller.current, scroller.current?.firstElementChild]) {
      if (element) observer.observe(element);
    }
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => adjust((scroller.current?.scrollHeight ?? 0) - seen.current.height), [first]);
  useLayoutEffect(() => {
    if (justSent) resume();
  }, [justSent]);

  return { scroller, onScroll, resume, isFollowing: following.value };
}
