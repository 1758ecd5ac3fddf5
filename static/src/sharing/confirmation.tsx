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

  function confirm(share: Share) {
    setPending(undefined);
    change(share(true));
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
      <button type="button" class="button primary" onClick={() => confirm(pending.share)}>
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
