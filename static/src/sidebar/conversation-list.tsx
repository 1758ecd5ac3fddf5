import { plural, t } from "../i18n.ts";
import type { Conversation, Filter } from "../server/types.ts";
import { useApp } from "../ui/context.ts";
import { useKeptFocus } from "../ui/focus.ts";
import { attempt } from "../ui/trouble.tsx";
import { ConversationRow } from "./conversation-row.tsx";

export function ConversationList() {
  const { conversations } = useApp().store;
  const filter = conversations.applied.value;
  const listed = conversations.listed.value;
  const hasMore = conversations.nextPage.value !== null;
  useKeptFocus();
  if (!filter) return <div class="conversation-list" />;

  const results = hasMore ? t("Results") : plural("{count} result", "{count} results", listed.length);
  const onlyHeading = filter.query ? results : filter.archived && t("Archived");
  return (
    <div class="conversation-list">
      {[...Map.groupBy(listed, (one) => onlyHeading || headingOf(one))].map(([heading, group]) => (
        <section key={heading}>
          <h2>{heading}</h2>
          <ul>
            {group.map((conversation) => (
              <ConversationRow key={conversation.id} conversation={conversation} />
            ))}
          </ul>
        </section>
      ))}
      {listed.length === 0 && <p>{whyEmpty(filter)}</p>}
      {hasMore && (
        <button type="button" class="row more" onClick={() => attempt(conversations.loadMore())}>
          {t("Show more")}
        </button>
      )}
    </div>
  );
}

function whyEmpty({ query, archived }: Filter): string {
  if (query) return t("No title or message contains that.");
  return archived ? t("Nothing is archived.") : t("Your conversations will appear here.");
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
