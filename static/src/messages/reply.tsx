import { RefreshCw, Shuffle } from "lucide-preact";
import { DeleteButton } from "../deleting/delete-button.tsx";
import { t } from "../i18n.ts";
import { ModelChoices } from "../models/model-choices.tsx";
import { isBusy, isFinished, type Message } from "../server/types.ts";
import { useApp } from "../ui/context.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { thenWrite } from "../ui/focus.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Menu } from "../ui/menu.tsx";
import { useAuthor } from "./author.ts";
import { textOf } from "./parts.tsx";
import { ReplyBody } from "./reply-body.tsx";
import { ServedBy } from "./served-by.tsx";
import { Versions } from "./versions.tsx";

export function Reply({ reply }: { reply: Message }) {
  const live = !isFinished(reply);
  return (
    <article class="reply" aria-label={t("Reply")} aria-busy={isBusy(reply)}>
      <AskedBy reply={reply} />
      <ReplyBody reply={reply} />
      <div class="reply-actions">
        <Versions message={reply} />
        {!live && !reply.metadata.withheld && <Actions reply={reply} />}
      </div>
    </article>
  );
}

function Actions({ reply }: { reply: Message }) {
  const { store } = useApp();
  const text = textOf(reply.parts);
  const heading = reply.metadata.heading ? `## ${reply.metadata.heading}\n\n` : "";
  const mayRegenerate = store.mayWrite && !reply.removed_before; // its question is gone
  const offersRetry = reply.status === "failed";
  const isWithdrawn = store.models.isWithdrawnIn(reply.conversation);
  const hasOtherModels = store.models.offered.value.length > (isWithdrawn ? 0 : 1);
  return (
    <>
      {text && <CopyButton text={heading + text} label={t("Copy as Markdown")} />}
      {mayRegenerate && !offersRetry && !isWithdrawn && (
        <IconButton
          icon={RefreshCw}
          label={t("Regenerate")}
          onClick={() => thenWrite(store.regenerate(reply.id))}
        />
      )}
      {mayRegenerate && hasOtherModels && <RegenerateWith reply={reply.id} />}
      <DeleteButton message={reply} />
      <ServedBy {...reply.metadata} />
    </>
  );
}

function RegenerateWith({ reply }: { reply: string }) {
  const { store } = useApp();
  return (
    <Menu id={`regenerate-${reply}`} icon={Shuffle} label={t("Regenerate with…")} edge="start">
      <ModelChoices choose={(model) => thenWrite(store.regenerate(reply, model))} />
    </Menu>
  );
}

function AskedBy({ reply }: { reply: Message }) {
  const { isMine, isNamed } = useAuthor(reply);
  if (!isNamed) return null;
  const name = reply.author.username;
  return <span class="author">{isMine ? t("Requested by you") : t("Requested by {name}", { name })}</span>;
}
