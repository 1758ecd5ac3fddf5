import type { Message } from "../server/types.ts";
import { useApp } from "../ui/context.ts";

/** A message names its author wherever it could be someone else's, also after that member has left. */
export function useAuthor({ author }: Message): { isMine: boolean; isNamed: boolean } {
  const { boot, store } = useApp();
  const isMine = author.id === boot.user.id;
  return { isMine, isNamed: !isMine || !!store.conversation.value?.shared };
}
