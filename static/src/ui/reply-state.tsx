import { CircleAlert, CircleStop, Clock, Link2, Scissors, ShieldAlert } from "lucide-preact";
import { t } from "../i18n.ts";
import { isFinished, type Message } from "../server/types.ts";
import type { Tree } from "../store/tree.ts";
import { useApp } from "./context.ts";
import { offerComposer, thenWrite } from "./focus.ts";
import { Note } from "./note.tsx";
import { showsActivity } from "./parts.tsx";
import { Withheld } from "./withheld.tsx";

interface Props {
  reply: Message;
  tree: Tree;
}

/** Says how a reply differs from one that simply ran to its end, and offers the next step. */
export function ReplyState({ reply, tree }: Props) {
  if (reply.metadata.withheld) return <Withheld />;
  return (
    <>
      {!!reply.metadata.continued && (
        <Note icon={Link2}>{t("This reply was continued after an interruption.")}</Note>
      )}
      {isFinished(reply) ? <Ending reply={reply} tree={tree} /> : <Underway reply={reply} tree={tree} />}
    </>
  );
}

function Underway({ reply, tree }: Props) {
  const { store } = useApp();
  if (reply.status === "waiting") return <Note icon={Clock}>{t("Waiting for approval.")}</Note>;
  if (reply.parts.some(showsActivity)) return null;
  if (reply.status === "queued" && isBehindAnother(reply, tree)) {
    const cancel = { label: t("Cancel"), run: () => thenWrite(store.stop(reply.id)) };
    return (
      <Note icon={Clock} action={store.mayStop(reply) && cancel}>
        {t("Queued behind the reply above.")}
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

function Ending({ reply, tree }: Props) {
  const { store } = useApp();
  const isLast = tree.branch.value.at(-1)?.id === reply.id;
  const retry = store.mayWrite && { label: t("Retry"), run: () => thenWrite(store.regenerate(reply.id)) };
  const carryOn = store.mayWrite && isLast && { label: t("Continue"), run: askToContinue };

  function askToContinue() {
    store.outbox.add(tree.id, t("Please continue."));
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
    return (
      <Note
        icon={CircleStop}
        action={reply.parts.some(({ type }) => type === "text") ? carryOn : isLast && retry}
      >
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

function isBehindAnother(reply: Message, tree: Tree): boolean {
  return tree.branch.value.some((node) => node.position < reply.position && !isFinished(node.message.value));
}
