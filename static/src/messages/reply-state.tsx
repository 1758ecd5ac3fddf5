import { useComputed } from "@preact/signals";
import { CircleAlert, CircleStop, Clock, Flag, Link2, Scissors, ShieldAlert, Unlink } from "lucide-preact";
import { showAction } from "../conversation/off-screen.tsx";
import { t } from "../i18n.ts";
import { isFinished, type Message } from "../server/types.ts";
import { useApp } from "../ui/context.ts";
import { offerComposer, thenWrite } from "../ui/focus.ts";
import { Note } from "../ui/note.tsx";
import { showActivity } from "./parts.tsx";
import { Withheld } from "./withheld.tsx";

interface Props {
  reply: Message;
}

/** Says how a reply differs from one that simply ran to its end, and offers the next step. */
export function ReplyState({ reply }: Props) {
  if (reply.metadata.withheld) return <Withheld />;
  return (
    <>
      {!!reply.metadata.continued && (
        <Note icon={Link2}>{t("This reply was continued after an interruption.")}</Note>
      )}
      {reply.source_deleted && (
        <Note icon={Unlink}>{t("This reply drew on a source that has been deleted.")}</Note>
      )}
      <Limit reply={reply} />
      {isFinished(reply) ? <Ending reply={reply} /> : <Underway reply={reply} />}
    </>
  );
}

function Limit({ reply: { metadata } }: Props) {
  if (!metadata.limit) return null;
  const notes = {
    time: t("The time for this reply was up, so the model was told to conclude."),
    steps: t("This reply had used all its steps, so the model was told to conclude."),
    repetition: t("Its calls found nothing new, so the model was told to conclude."),
  };
  return <Note icon={Flag}>{notes[metadata.limit]}</Note>;
}

function Underway({ reply }: Props) {
  const { store } = useApp();
  const isBehindAnother = useComputed(() => store.firstUnfinished.value?.id).value !== reply.id;
  if (showActivity(reply.parts)) return null;
  const isQueued = reply.status === "queued" && !reply.caller;
  const cancel = store.mayStop(reply) && { label: t("Cancel"), run: () => thenWrite(store.stop(reply.id)) };
  if (isQueued && isBehindAnother) {
    return (
      <Note icon={Clock} action={cancel}>
        {t("Queued behind the reply above.")}
      </Note>
    );
  }
  const hidden = store.hiddenReply.value;
  if (isQueued && hidden) {
    return (
      <Note icon={Clock} action={showAction(store, hidden.id)} otherAction={cancel}>
        {store.isMine(hidden)
          ? t("Queued behind your reply on another branch.")
          : t("Queued behind a reply to {name} on another branch.", { name: hidden.author.username })}
      </Note>
    );
  }
  return (
    <div class="note underway">
      <span class="dot replying" />
      <span>{reply.status === "queued" ? t("Waiting to start…") : t("Waiting for the model…")}</span>
    </div>
  );
}

function Ending({ reply }: Props) {
  const { store } = useApp();
  const isLast = store.branch.value.at(-1)?.id === reply.id && store.sending.value.length === 0;
  const retry = store.mayWrite &&
    !reply.caller &&
    !reply.removed_before && { label: t("Retry"), run: () => thenWrite(store.regenerate(reply.id)) };
  const carryOn = store.mayWrite && isLast && { label: t("Continue"), run: askToContinue };

  function askToContinue() {
    store.outbox.add(reply.conversation, t("Please continue."));
    offerComposer();
  }

  if (reply.status === "failed") {
    return (
      <Note icon={CircleAlert} danger action={retry}>
        {reply.error?.message ?? t("The reply failed.")}
      </Note>
    );
  }
  if (reply.status === "canceled") {
    // Starting afresh would make its tool calls a second time.
    const hasBegun = reply.parts.some((part) => part.type === "text" || "toolCallId" in part);
    return (
      <Note icon={CircleStop} action={hasBegun ? carryOn : isLast && retry}>
        {t("Stopped.")}
      </Note>
    );
  }
  if (reply.metadata.finishReason === "length") {
    return (
      <Note icon={Scissors} action={carryOn}>
        {t("Cut off at the model’s length limit.")}
      </Note>
    );
  }
  if (reply.metadata.finishReason === "content-filter") {
    return <Note icon={ShieldAlert}>{t("Cut off by the provider’s content filter.")}</Note>;
  }
  if (reply.metadata.finishReason === "other") {
    return (
      <Note icon={Scissors} action={carryOn}>
        {t("The provider ended this without saying that it was complete.")}
      </Note>
    );
  }
  return null;
}
