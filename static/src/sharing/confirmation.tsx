import { useState } from "preact/hooks";
import { plural, t } from "../i18n.ts";
import { RequestError } from "../server/errors.ts";
import type { Page, SourcedReply } from "../server/types.ts";
import { ReplyList } from "../ui/reply-list.tsx";
import { focus } from "./member.tsx";
import type { Change } from "./use-remote.ts";

type Share = (confirm: boolean) => Promise<unknown>;

/** Shares at once, unless replies drew on something private. Then `question` lists them, and asks. */
export function useConfirmation(
  label: string,
  findReplies: () => Promise<Page<SourcedReply>>,
  change: Change,
) {
  const [pending, setPending] = useState<{ replies: Page<SourcedReply>; share: Share }>();

  async function tryToShare(share: Share) {
    setPending(undefined);
    try {
      await share(false);
    } catch (error) {
      if (!(error instanceof RequestError && error.code === "needs_confirmation")) throw error;
      setPending({ replies: await findReplies(), share });
    }
  }

  /** A reply that has come since the list was shown is not covered, so then it asks again. */
  async function confirm(share: Share, shown: Page<SourcedReply>) {
    const replies = await findReplies();
    const hasMore = replies.results.some(({ id }) => !shown.results.some((seen) => seen.id === id));
    setPending(hasMore ? { replies, share } : undefined);
    if (hasMore) throw new Error(t("There are more such replies now. Look at them, and confirm again."));
    await share(true);
  }

  const question = pending && (
    <div class="question">
      <p>
        {plural(
          "This reply drew on something private. Others will not see the source, but the reply may repeat it.",
          "These replies drew on something private. Others will not see the sources, but the replies may repeat them.",
          pending.replies.results.length,
        )}
      </p>
      <ReplyList replies={pending.replies} detail={sourcesOf} />
      <button type="button" class="button" ref={focus} onClick={() => setPending(undefined)}>
        {t("Cancel")}
      </button>
      <button
        type="button"
        class="button primary"
        onClick={() => change(confirm(pending.share, pending.replies))}
      >
        {label}
      </button>
    </div>
  );
  return { share: (share: Share) => change(tryToShare(share)), question };
}

function sourcesOf({ drew_on }: SourcedReply): string {
  const names = { conversations: t("Other conversations"), instructions: t("Personal instructions") };
  return drew_on.map((kind) => names[kind]).join(" · ");
}
