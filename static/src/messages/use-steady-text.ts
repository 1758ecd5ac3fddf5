import { useEffect, useRef, useState } from "preact/hooks";

const PAINT_MS = 33;
// Each paint shows this share of what is waiting, so a burst is spread out and the lag stays short.
const SHARE = 1 / 5;

/** Reveals new text at an even pace, however it arrives. What was there at first, or at the end, shows at once. */
export function useSteadyText(text: string, growing: boolean): string {
  const [shown, setShown] = useState(text.length);
  const latest = useRef(text);
  latest.current = text;
  const isBehind = growing && shown < text.length;

  useEffect(() => {
    if (!isBehind) return;
    const timer = setInterval(() => setShown((length) => nextLength(latest.current, length)), PAINT_MS);
    return () => clearInterval(timer);
  }, [isBehind]);

  return isBehind ? text.slice(0, shown) : text;
}

function nextLength(text: string, shown: number): number {
  // A hidden tab's timers are throttled, and nobody is watching the pace.
  if (document.hidden) return text.length;
  const length = shown + Math.ceil((text.length - shown) * SHARE);
  const splitsCharacter = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return splitsCharacter ? length + 1 : length;
}
