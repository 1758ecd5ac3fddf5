import { ChevronLeft, ChevronRight } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Message } from "../server/types.ts";
import type { TreeNode } from "../store/tree.ts";
import { useApp } from "./context.ts";
import { IconButton } from "./icon-button.tsx";
import { attempt } from "./trouble.tsx";

/** Steps between a message's edits, or between the replies to one message. */
export function Versions({ message }: { message: Message }) {
  const { store } = useApp();
  const tree = store.tree.value;
  const versions = tree?.childrenOf(message.parent) ?? [];
  if (!tree || versions.length < 2) return null;

  const index = versions.findIndex(({ id }) => id === message.id);
  const stepTo = (version: TreeNode | undefined) => ({
    disabled: !version,
    onClick: () => version && attempt(store.showVersion(tree, version)),
  });
  return (
    <span class="versions" id={`versions-${message.parent}`} tabIndex={-1}>
      <IconButton icon={ChevronLeft} label={t("Previous version")} {...stepTo(versions[index - 1])} />
      {t("{number} / {count}", { number: index + 1, count: versions.length })}
      <IconButton icon={ChevronRight} label={t("Next version")} {...stepTo(versions[index + 1])} />
    </span>
  );
}
