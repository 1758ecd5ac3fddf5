// The focus moves only in answer to something that the user did.
import { useLayoutEffect } from "preact/hooks";
import { attempt } from "./trouble.tsx";

export const COMPOSER = "composer";
export const EDITOR = "editor";
export const SEARCH = "search";
export const SIDEBAR = "sidebar";

export function focusComposer(): void {
  document.getElementById(COMPOSER)?.focus();
}

/** For an element that the next render brings. */
export function focusOnceShown(id: string): void {
  requestAnimationFrame(() => document.getElementById(id)?.focus());
}

export function isTouchScreen(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}

/** For when writing is only the likely next step: on a touch screen, a keyboard would cover the page. */
export function offerComposer(): void {
  if (!isTouchScreen()) focusComposer();
}

/** For a button that goes away with what it starts, and would drop the focus. */
export function thenWrite(action: Promise<unknown>): void {
  void attempt(action);
  offerComposer();
}

export function focusSearch(): void {
  const sidebar = document.getElementById(SIDEBAR);
  if (sidebar?.offsetWidth === 0) sidebar.showPopover();
  document.getElementById(SEARCH)?.focus();
}

/** An element loses the focus when a render moves it. This gives it back, by the nearest id. */
export function useKeptFocus(): void {
  const focused = document.activeElement?.closest("[id]");
  const id = focused?.getAttribute("data-opener") ?? focused?.id;
  useLayoutEffect(() => {
    if (id && document.activeElement === document.body) {
      document.getElementById(id)?.focus({ preventScroll: true });
    }
  });
}
