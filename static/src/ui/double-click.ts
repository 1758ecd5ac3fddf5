// A touch screen's browser may not count taps, so two that are this close make a double tap.
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 24;

/**
 * Makes a double click on any button count once. The second click is dropped wherever it lands, since the first
 * may have put something else under the pointer: Stop takes the place of Send, and a dialog closes over a link.
 * Buttons inside `data-repeats`, such as the arrows between versions, can be clicked in quick succession.
 */
export function guardAgainstDoubleClicks(): void {
  let lastPress: { click: MouseEvent; repeats: boolean } | undefined;
  let isTouch = false;

  function isSecondClick(event: MouseEvent): boolean {
    if (!lastPress || (lastPress.repeats && isInside(event, "[data-repeats]"))) return false;
    // `detail` counts the clicks in a row. It is 0 for a press of a key.
    return event.detail > 1 || (isTouch && event.detail === 1 && isDoubleTap(lastPress.click, event));
  }

  function onPointerDown(event: PointerEvent) {
    isTouch = event.pointerType === "touch";
  }

  /** The second press would take the focus from where the first put it. */
  function onMouseDown(event: MouseEvent) {
    if (isSecondClick(event)) event.preventDefault();
  }

  function onClick(event: MouseEvent) {
    if (isSecondClick(event)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.detail > 0) {
      const repeats = isInside(event, "[data-repeats]");
      lastPress = isInside(event, "button") ? { click: event, repeats } : undefined;
    }
  }

  /** Holding Enter down clicks a button again and again. */
  function onKeyDown(event: KeyboardEvent) {
    if (event.repeat && event.key === "Enter" && isInside(event, "button")) event.preventDefault();
  }

  addEventListener("pointerdown", onPointerDown, { capture: true });
  addEventListener("mousedown", onMouseDown, { capture: true });
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKeyDown, { capture: true });
}

function isInside({ target }: Event, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}

function isDoubleTap(first: MouseEvent, second: MouseEvent): boolean {
  const distance = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return second.timeStamp - first.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PX;
}
