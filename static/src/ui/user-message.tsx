import { CircleAlert, Clock } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Message } from "../server/types.ts";
import type { Unsent } from "../store/outbox.ts";
import { useApp } from "./context.ts";
import { focusComposer } from "./focus.ts";
import { Note } from "./note.tsx";
import { textOf } from "./parts.tsx";
import { Withheld } from "./withheld.tsx";

export function UserMessage({ message }: { message: Message }) {
  const { id, username } = message.author;
  const isMine = id === useApp().boot.user.id;
  return (
    <article class="user-message" aria-label={isMine ? t("You") : username}>
      {!isMine && <span class="author">{username}</span>}
      {message.metadata.withheld ? <Withheld /> : <Bubble text={textOf(message.parts)} />}
    </article>
  );
}

export function UnsentMessage({ unsent }: { unsent: Unsent }) {
  const { store } = useApp();
  const { problem } = unsent;
  function edit() {
    store.takeBack(unsent);
    focusComposer();
  }
  return (
    <article class={`user-message ${problem ? "unsent" : ""}`} aria-label={t("You")}>
      <Bubble text={unsent.text} />
      {problem?.temporary && (
        <Note icon={Clock}>
          {t("{reason} This will be sent as soon as possible.", { reason: problem.message })}
        </Note>
      )}
      {problem?.temporary === false && (
        <Note icon={CircleAlert} action={{ label: t("Edit"), run: edit }}>
          {t("Not sent. {reason}", { reason: problem.message })}
        </Note>
      )}
    </article>
  );
}

function Bubble({ text }: { text: string }) {
  return (
    <p class="bubble" dir="auto">
      {text}
    </p>
  );
}
