import { useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { t } from "../i18n.ts";
import { isFinished, type Message } from "../server/types.ts";
import { useApp } from "../ui/context.ts";

const LATEST = 40; // messages: more than can be unfinished in one conversation, with their questions

function describe({ status, metadata }: Message): string {
  if (status === "complete" && ["length", "content-filter", "other"].includes(metadata.finishReason ?? "")) {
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

/** The reply that runs, and the one that has just ended if the two were under way together. */
function newsworthy(messages: Message[], watched: Set<string>): Message[] {
  const unfinished = messages.filter((message) => !isFinished(message));
  if (unfinished[0] && !watched.has(unfinished[0].id)) watched.clear();
  for (const { id } of unfinished) watched.add(id);
  const ended = messages.findLast((message) => isFinished(message) && watched.has(message.id));
  return [ended, unfinished[0]].filter((message) => message !== undefined);
}

/** The page's one live region. It tells of changes of state, and never holds a reply's text. */
export function Announcer() {
  const { store } = useApp();
  const watched = useRef(new Set<string>());
  const news = useSignal("");
  useSignalEffect(() => {
    const latest = store.tree.value?.branch.value.slice(-LATEST).map(({ message }) => message.value) ?? [];
    news.value = newsworthy(latest, watched.current).map(describe).join(". ");
  });
  return (
    <div class="visually-hidden" role="status">
      {store.connection.value === "lost" ? t("The connection is lost") : news.value}
    </div>
  );
}
