import type { ComponentChildren } from "preact";
import type { Mark } from "../conversation/mark.ts";
import { useApp } from "./context.ts";
import { navigate, pathOf } from "./router.ts";

interface Props {
  /** `null` is the new chat. */
  conversation: string | null;
  mark?: Mark;
  id?: string;
  class?: string;
  children: ComponentChildren;
  "aria-label"?: string;
  "aria-current"?: "page" | "location";
}

export function Link({ conversation, mark, ...attributes }: Props) {
  const { store } = useApp();
  function follow(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(store, conversation, mark);
  }
  return <a href={pathOf(conversation, mark)} onClick={follow} {...attributes} />;
}
