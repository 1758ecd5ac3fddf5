import { batch, computed, effect, signal } from "@preact/signals";
import type { Mark } from "../conversation/mark.ts";
import type { Store } from "../store/store.ts";
import { offerComposer } from "./focus.ts";
import { attempt } from "./trouble.tsx";

export const marked = signal<Mark | undefined>(undefined);

export function pathOf(conversation: string | null, mark?: Mark): string {
  if (conversation === null) return "/";
  return `/c/${conversation}/${mark ? `?${new URLSearchParams({ message: mark.message })}` : ""}`;
}

/** Keeps the address and the open conversation the same, whichever of them changes. */
export function startRouter(store: Store): void {
  function openAddress() {
    const message = new URLSearchParams(location.search).get("message")?.match(/^[\da-f-]+$/)?.[0];
    open(store, location.pathname.match(/^\/c\/([^/]+)/)?.[1] ?? null, message ? { message } : undefined);
  }
  openAddress();
  addEventListener("popstate", openAddress);
  // Whoever writes or leaves has moved on, and a reload should not take them back.
  const hasMovedOn = computed(() => !store.tree.value || store.sending.value.length > 0);
  hasMovedOn.subscribe((has) => {
    if (has) marked.value = undefined;
  });
  effect(() => history.replaceState(null, "", pathOf(store.tree.value?.id ?? null, marked.value)));
}

export function navigate(store: Store, conversation: string | null, mark?: Mark): void {
  const path = pathOf(conversation, mark);
  if (location.pathname + location.search !== path) history.pushState(null, "", path);
  open(store, conversation, mark);
  // On a phone the sidebar is a popover, which would hide the conversation.
  document.querySelector<HTMLElement>(":popover-open")?.hidePopover();
  if (!mark) offerComposer();
}

function open(store: Store, conversation: string | null, mark?: Mark): void {
  batch(() => {
    store.open(conversation);
    marked.value = mark && { ...mark }; // a copy, so that following the same link again scrolls again
  });
  const tree = store.tree.value;
  const isWanted = () => marked.value?.message === mark?.message;
  if (tree && mark) void attempt(store.branches.reveal(tree, mark.message, isWanted));
}
