import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { t } from "../i18n.ts";
import { isFinished, type Message } from "../server/types.ts";
import { useApp } from "./context.ts";

function describe({ status, metadata }: Message): string {
  if (status === "complete" && ["length", "content-filter"].includes(metadata.finishReason ?? "")) {
    return t("The reply was cut off");
  }
  return {
    queued: t("Waiting for the reply"),
    streaming: t("Replying"),
    waiting: t("The reply needs approval"),
    complete: t("The reply is complete"),
    canceled: t("The reply was stopped"),
    failed: t("The reply failed"),
  }[status];
}

/** The page's one live region. It tells of changes of state, and never holds a reply's text. */
export function Announcer() {
  const { store } = useApp();
  const last = useComputed(() => store.tree.value?.branch.value.at(-1)?.message.value);
  const watched = useRef("");
  const news = useSignal("");
  useSignalEffect(() => {
    const reply = last.value;
    if (reply && !isFinished(reply)) watched.current = reply.id;
    news.value = reply?.id === watched.current ? describe(reply) : "";
  });
  return (
    <div class="visually-hidden" role="status">
      {store.connection.value === "lost" ? t("The connection is lost") : news.value}
    </div>
  );
}
