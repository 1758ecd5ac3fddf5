import { type ComponentType, createContext } from "preact";
import type { Message } from "../server/types.ts";

/** How to show a reply inside a tool call. A reply shows its calls, so they cannot import its component. */
export const NestedReply = createContext<ComponentType<{ reply: Message }>>(() => null);
