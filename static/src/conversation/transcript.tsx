import { ArrowDown } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { Gap } from "../deleting/gap.tsx";
import { t } from "../i18n.ts";
import { Reply } from "../messages/reply.tsx";
import { UnsentMessage, UserMessage } from "../messages/user-message.tsx";
import { useSteadyArrows } from "../messages/versions.tsx";
import { isSendable, type Unsent } from "../store/outbox.ts";
import type { Tree, TreeNode } from "../store/tree.ts";
import { useApp } from "../ui/context.ts";
import { useKeptFocus } from "../ui/focus.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { marked } from "../ui/router.ts";
import { attempt } from "../ui/trouble.tsx";
import { type Mark, showMarked } from "./mark.ts";
import { useFollow } from "./use-follow.ts";

export function Transcript({ tree }: { tree: Tree | null }) {
  const { store } = useApp();
  const unsent = store.unsent.value;
  const branch = store.branch.value;
  const follow = useFollow({ first: branch[0]?.id, last: branch.at(-1)?.id, justSent: unsent.at(-1)?.id });
  const mark = marked.value;
  useKeptFocus();
  useSteadyArrows(branch, follow.scrollBy);
  useMark(tree, follow, branch.some(({ id }) => id === mark?.message) ? mark : undefined);
  const places = unsent.map((message) => placeOf(message, branch));
  const unsentBelow = (id: string | null) =>
    unsent
      .filter((_, index) => places[index] === id)
      .map((message) => <UnsentMessage key={message.id} unsent={message} />);
  return (
    <div class="transcript">
      <div class="scroller" tabIndex={-1} ref={follow.scroller} onScroll={follow.onScroll}>
        <div class="messages column">
          {tree?.state.value === "loading" && <p class="loading">{t("Loading…")}</p>}
          {tree?.state.value === "ready" && branch.length === 0 && store.conversation.value?.emptied && (
            <Gap />
          )}
          {tree?.hasEarlier && (
            <button type="button" class="button earlier" onClick={() => attempt(tree.loadEarlier())}>
              {t("Show earlier messages")}
            </button>
          )}
          {[
            ...unsentBelow(null),
            ...branch.flatMap((node, index) => [
              <StoredMessage
                key={node.id}
                node={node}
                next={branch[index + 1]}
                isMarked={node.id === mark?.message}
              />,
              ...unsentBelow(node.id),
            ]),
          ]}
        </div>
      </div>
      {!follow.isFollowing && (
        <IconButton
          icon={ArrowDown}
          label={t("Go to the latest message")}
          class="to-latest"
          onClick={follow.goToLatest}
        />
      )}
    </div>
  );
}

/** The stored message that it stands below. A refused one stays where it was written, above what came later. */
function placeOf(unsent: Unsent, branch: TreeNode[]): string | null {
  const hasPlace = unsent.after === null || branch.some(({ id }) => id === unsent.after);
  return !isSendable(unsent) && hasPlace ? unsent.after : (branch.at(-1)?.id ?? null);
}

function StoredMessage({ node, next, isMarked }: { node: TreeNode; next?: TreeNode; isMarked: boolean }) {
  const message = node.message.value;
  return (
    <>
      {message.removed_before && <Gap />}
      <div class={isMarked ? "marked" : undefined} tabIndex={isMarked ? -1 : undefined}>
        {message.role === "user" ? <UserMessage message={message} reply={next} /> : <Reply reply={message} />}
      </div>
      {message.removed_after && !next?.message.value.removed_before && <Gap />}
    </>
  );
}

function useMark(tree: Tree | null, follow: ReturnType<typeof useFollow>, mark: Mark | undefined): void {
  useLayoutEffect(() => {
    const scroller = follow.scroller.current;
    const message = scroller?.querySelector<HTMLElement>(".marked");
    if (!mark || !scroller || !message) return;
    follow.goToLatest(); // only a move upwards ends the following
    const unmark = showMarked(scroller, message, mark.words);
    follow.onScroll();
    return () => {
      unmark();
      // It is loaded but off screen: the user chose another version, and a reload should not undo that.
      if (marked.peek() === mark && tree?.has(mark.message)) marked.value = undefined;
    };
  }, [mark]);
}
