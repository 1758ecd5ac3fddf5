import { t } from "../i18n.ts";
import type { Conversation } from "../server/types.ts";
import { useApp } from "./context.ts";
import { Link } from "./link.tsx";
import { attempt } from "./trouble.tsx";

export function titleOf(conversation: Conversation | undefined): string {
  return conversation?.title || t("New chat");
}

export function ConversationList() {
  const { conversations } = useApp().store;
  const listed = conversations.listed.value;
  return (
    <div class="conversation-list">
      {grouped(listed).map(([heading, group]) => (
        <section key={heading}>
          <h2>{heading}</h2>
          <ul>
            {group.map((conversation) => (
              <Entry key={conversation.id} conversation={conversation} />
            ))}
          </ul>
        </section>
      ))}
      {conversations.loaded.value && listed.length === 0 && (
        <p>{t("Your conversations will appear here.")}</p>
      )}
      {conversations.nextPage.value && (
        <button type="button" class="row more" onClick={() => attempt(conversations.loadMore())}>
          {t("Show more")}
        </button>
      )}
    </div>
  );
}

function Entry({ conversation }: { conversation: Conversation }) {
  const isOpen = useApp().store.tree.value?.id === conversation.id;
  const state = conversation.activity ?? (conversation.unread && !isOpen ? "unread" : null);
  const labels = { replying: t("Replying"), waiting: t("Needs approval"), unread: t("Unread") };
  return (
    <li>
      <Link conversation={conversation.id} class="row" aria-current={isOpen ? "page" : undefined}>
        <span class="truncated" dir="auto">
          {titleOf(conversation)}
        </span>
        {state && <span class={`dot ${state}`} role="img" aria-label={labels[state]} title={labels[state]} />}
      </Link>
    </li>
  );
}

function grouped(conversations: Conversation[]): [string, Conversation[]][] {
  const groups = new Map<string, Conversation[]>();
  for (const conversation of conversations.toSorted((a, b) => Number(b.pinned) - Number(a.pinned))) {
    const heading = headingOf(conversation);
    groups.set(heading, [...(groups.get(heading) ?? []), conversation]);
  }
  return [...groups];
}

function headingOf({ pinned, updated_at }: Conversation): string {
  const updated = Date.parse(updated_at);
  if (pinned) return t("Pinned");
  if (updated >= midnight(0)) return t("Today");
  if (updated >= midnight(1)) return t("Yesterday");
  return updated >= midnight(7) ? t("Last 7 days") : t("Earlier");
}

function midnight(daysAgo: number): number {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
}
