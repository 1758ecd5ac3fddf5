import { ArrowDown } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Tree, TreeNode } from "../store/tree.ts";
import { useApp } from "./context.ts";
import { useKeptFocus } from "./focus.ts";
import { IconButton } from "./icon-button.tsx";
import { Reply } from "./reply.tsx";
import { attempt } from "./trouble.tsx";
import { useFollow } from "./use-follow.ts";
import { UnsentMessage, UserMessage } from "./user-message.tsx";

export function Transcript({ tree }: { tree: Tree | null }) {
  const unsent = useApp().store.unsent.value;
  const branch = useApp().store.branch.value;
  const follow = useFollow({ first: branch[0]?.id, justSent: unsent.at(-1)?.id });
  useKeptFocus();
  return (
    <div class="transcript">
      <div class="scroller" tabIndex={-1} ref={follow.scroller} onScroll={follow.onScroll}>
        <div class="messages column">
          {tree?.state.value === "loading" && <p class="loading">{t("Loading…")}</p>}
          {tree?.hasEarlier && (
            <button type="button" class="button earlier" onClick={() => attempt(tree.loadEarlier())}>
              {t("Show earlier messages")}
            </button>
          )}
          {tree && branch.map((node) => <StoredMessage key={node.id} tree={tree} node={node} />)}
          {unsent.map((message) => (
            <UnsentMessage key={message.id} unsent={message} />
          ))}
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

function StoredMessage({ tree, node }: { tree: Tree; node: TreeNode }) {
  const message = node.message.value;
  return message.role === "user" ? <UserMessage message={message} /> : <Reply reply={message} tree={tree} />;
}
