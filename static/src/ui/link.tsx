import type { ComponentChildren } from "preact";
import { useApp } from "./context.ts";
import { navigate, pathOf } from "./router.ts";

interface Props {
  /** `null` is the new chat. */
  conversation: string | null;
  id?: string;
  class?: string;
  children: ComponentChildren;
  "aria-label"?: string;
  "aria-current"?: "page";
}

export function Link({ conversation, ...attributes }: Props) {
  const { store } = useApp();
  function follow(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(store, conversation);
  }
  return <a href={pathOf(conversation)} onClick={follow} {...attributes} />;
}
