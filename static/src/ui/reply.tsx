import { Box, ChevronLeft, ChevronRight, RefreshCw, Shuffle } from "lucide-preact";
import { t } from "../i18n.ts";
import { isFinished, type Message } from "../server/types.ts";
import type { Tree, TreeNode } from "../store/tree.ts";
import { useApp } from "./context.ts";
import { CopyButton } from "./copy-button.tsx";
import { thenWrite } from "./focus.ts";
import { IconButton } from "./icon-button.tsx";
import { Menu, MenuItem } from "./menu.tsx";
import { PartView, textOf } from "./parts.tsx";
import { ReplyState } from "./reply-state.tsx";
import { ServedBy } from "./served-by.tsx";
import { Sources } from "./sources.tsx";
import { attempt } from "./trouble.tsx";

export function Reply({ reply, tree }: { reply: Message; tree: Tree }) {
  const live = !isFinished(reply);
  return (
    <article class="reply" aria-label={t("Reply")} aria-busy={live}>
      {reply.parts.map((part, index) => (
        <PartView key={index} part={part} live={live} />
      ))}
      <Sources parts={reply.parts} />
      <ReplyState reply={reply} tree={tree} />
      <div class="reply-actions">
        <Versions reply={reply} tree={tree} />
        {!live && !reply.metadata.withheld && <Actions reply={reply} />}
      </div>
    </article>
  );
}

function Actions({ reply }: { reply: Message }) {
  const { store } = useApp();
  const text = textOf(reply.parts);
  const offersRetry = reply.status === "failed";
  return (
    <>
      {text && <CopyButton text={text} label={t("Copy as Markdown")} />}
      {store.mayWrite && !offersRetry && (
        <IconButton
          icon={RefreshCw}
          label={t("Regenerate")}
          onClick={() => thenWrite(store.regenerate(reply.id))}
        />
      )}
      {store.mayWrite && store.models.offered.length > 1 && <RegenerateWith reply={reply.id} />}
      <ServedBy {...reply.metadata} />
    </>
  );
}

function RegenerateWith({ reply }: { reply: string }) {
  const { store } = useApp();
  return (
    <Menu id={`regenerate-${reply}`} icon={Shuffle} label={t("Regenerate with…")} edge="start">
      {store.models.offered.map(({ id, label }) => (
        <MenuItem key={id} icon={Box} label={label} run={() => thenWrite(store.regenerate(reply, id))} />
      ))}
    </Menu>
  );
}

/** Steps between the replies to one message. */
function Versions({ reply, tree }: { reply: Message; tree: Tree }) {
  const { store } = useApp();
  const versions = tree.childrenOf(reply.parent);
  if (versions.length < 2) return null;

  const index = versions.findIndex(({ id }) => id === reply.id);
  const stepTo = (version: TreeNode | undefined) => ({
    disabled: !version,
    onClick: () => version && attempt(store.showVersion(tree, version)),
  });
  return (
    <span class="versions" id={`versions-${reply.parent}`} tabIndex={-1}>
      <IconButton icon={ChevronLeft} label={t("Previous version")} {...stepTo(versions[index - 1])} />
      {t("{number} / {count}", { number: index + 1, count: versions.length })}
      <IconButton icon={ChevronRight} label={t("Next version")} {...stepTo(versions[index + 1])} />
    </span>
  );
}
