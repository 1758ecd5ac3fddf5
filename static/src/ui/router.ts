import { effect } from "@preact/signals";
import type { Store } from "../store/store.ts";
import { offerComposer } from "./focus.ts";

export function pathOf(conversation: string | null): string {
  return conversation === null ? "/" : `/c/${conversation}/`;
}

/** Keeps the address and the open conversation the same, whichever of them changes. */
export function startRouter(store: Store): void {
  const openAddress = () => store.open(location.pathname.match(/^\/c\/([^/]+)/)?.[1] ?? null);
  openAddress();
  addEventListener("popstate", openAddress);
  effect(() => history.replaceState(null, "", pathOf(store.tree.value?.id ?? null)));
}

export function navigate(store: Store, conversation: string | null): void {
  if (location.pathname !== pathOf(conversation)) history.pushState(null, "", pathOf(conversation));
  store.open(conversation);
  // On a phone the sidebar is a popover, which would hide the conversation.
  document.querySelector<HTMLElement>(":popover-open")?.hidePopover();
  offerComposer();
}
