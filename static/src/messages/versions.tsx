import { signal } from "@preact/signals";
import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "../i18n.ts";
import type { Message } from "../server/types.ts";
import type { TreeNode } from "../store/tree.ts";
import { useApp } from "../ui/context.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { attempt } from "../ui/trouble.tsx";

/** The version that the user has asked for, until it is on screen, and the id of its arrows. */
const step = signal<{ version: string; arrows: string } | undefined>(undefined);

/** Steps between a message's edits, or between the replies to one message. */
export function Versions({ message }: { message: Message }) {
  const { store } = useApp();
  const tree = store.tree.value;
  const versions = tree?.versionsOf(message) ?? [];
  if (!tree || versions.length < 2) return null;

  const arrows = `versions-${message.parent}`;
  const index = versions.indexOf(message.id);
  const stepTo = (version: string | undefined) => ({
    disabled: !version,
    onClick() {
      if (!version) return;
      step.value = { version, arrows };
      // Of two steps in quick succession, the first may load last.
      void attempt(store.branches.moveTo(tree, version, () => step.peek()?.version === version));
    },
  });
  return (
    <span class="versions" id={arrows} tabIndex={-1} data-repeats>
      <IconButton icon={ChevronLeft} label={t("Previous version")} {...stepTo(versions[index - 1])} />
      {t("{number} / {count}", { number: index + 1, count: versions.length })}
      <IconButton icon={ChevronRight} label={t("Next version")} {...stepTo(versions[index + 1])} />
    </span>
  );
}

/** When a step changes the branch, scrolls so that its arrows stay where they were on screen. */
export function useSteadyArrows(branch: TreeNode[], scrollBy: (pixels: number) => void): void {
  const arrows = branch.some(({ id }) => id === step.peek()?.version) ? step.peek()?.arrows : undefined;
  const measure = () => (arrows ? document.getElementById(arrows)?.getBoundingClientRect().top : undefined);
  const before = measure(); // the page still shows the old branch
  useLayoutEffect(() => {
    if (!arrows) return;
    step.value = undefined;
    const after = measure();
    if (before !== undefined && after !== undefined) scrollBy(after - before);
  });
}
