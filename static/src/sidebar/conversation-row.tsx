import { Archive } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Conversation } from "../server/types.ts";
import { useApp } from "../ui/context.ts";
import { Link } from "../ui/link.tsx";
import { ConversationMenu } from "./conversation-menu.tsx";
import { HitList } from "./hit-list.tsx";

export function titleOf(conversation: Conversation | undefined): string {
  return conversation ? conversation.title || t("Untitled conversation") : t("New chat");
}

export function ConversationRow({ conversation }: { conversation: Conversation }) {
  const { id, activity, unread, archived } = conversation;
  const { store } = useApp();
  const isOpen = store.tree.value?.id === id;
  const hits = store.conversations.hitsIn(id);
  const title = titleOf(conversation);
  const state = activity ?? (unread && !isOpen ? "unread" : null);
  const labels = { replying: t("Replying"), waiting: t("Needs approval"), unread: t("Unread") };
  return (
    <li class="conversation-row">
      <Link id={`link-${id}`} conversation={id} class="row" aria-current={isOpen ? "page" : undefined}>
        <span class="truncated" dir="auto">
          {title}
        </span>
        {archived && <Archive role="img" aria-label={t("Archived")} />}
        {state && <span class={`dot ${state}`} role="img" aria-label={labels[state]} title={labels[state]} />}
      </Link>
      <ConversationMenu
        id={`options-${id}`}
        label={t("Options for {title}", { title })}
        conversation={conversation}
      />
      {hits && <HitList conversation={id} found={hits} />}
    </li>
  );
}
