import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { t } from "../i18n.ts";
import { isBusy, isFinished, type Message } from "../server/types.ts";
import { useApp } from "../ui/context.ts";
import { attempt } from "../ui/trouble.tsx";
import { NestedReply } from "./nested-reply.ts";

interface Props {
  id: string;
  conversation: string;
  /** Whether its call is still without a result. */
  isAwaited: boolean;
}

/** Follows a sub-agent's reply for as long as it is shown. */
export function SubAgent({ id, conversation, isAwaited }: Props) {
  const { subAgents } = useApp().store;
  const subAgent = useMemo(() => subAgents.open(id, conversation), [id]);
  useLayoutEffect(() => () => subAgents.close(id), [id]);
  useLayoutEffect(() => subAgent.load({ isAwaited }), [subAgent, isAwaited]);

  const reply = subAgent.reply.value;
  if (reply === "loading") return <p>{t("Loading…")}</p>;
  if (reply === "missing") return <p>{t("This sub-agent left no reply.")}</p>;
  return <SubAgentReply reply={reply.value} />;
}

function SubAgentReply({ reply }: { reply: Message }) {
  const { store } = useApp();
  const ReplyBody = useContext(NestedReply);
  const article = useRef<HTMLElement>(null);
  function stop() {
    void attempt(store.stop(reply.id));
    article.current?.focus({ preventScroll: true }); // the button goes away
  }
  return (
    <article
      ref={article}
      class="reply sub-agent"
      tabIndex={-1}
      aria-label={t("Sub-agent’s reply")}
      aria-busy={isBusy(reply)}
    >
      <ReplyBody reply={reply} />
      {!isFinished(reply) && store.mayStop(reply) && (
        <button type="button" class="text-button" onClick={stop}>
          {t("Stop this sub-agent")}
        </button>
      )}
    </article>
  );
}
