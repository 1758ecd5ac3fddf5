import { t } from "../i18n.ts";
import type { Page, SourcedReply } from "../server/types.ts";
import { pathOf } from "./router.ts";

interface Props {
  replies: Page<SourcedReply>;
  detail(reply: SourcedReply): string;
}

/** Each opens in a new tab, so that the dialog stays while the user looks. */
export function ReplyList({ replies, detail }: Props) {
  return (
    <ul class="reply-list" aria-label={t("Replies")}>
      {replies.results.map((reply) => (
        <li key={reply.id}>
          <a
            href={pathOf(reply.conversation, { message: reply.id })}
            target="_blank"
            rel="noopener"
            dir="auto"
          >
            {reply.excerpt || t("A reply without text")}
          </a>
          <small dir="auto">{detail(reply)}</small>
        </li>
      ))}
      {replies.next && <li>{t("There are more than these.")}</li>}
    </ul>
  );
}
