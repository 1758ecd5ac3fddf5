import { useSignalEffect } from "@preact/signals";
import { Composer } from "../composer/composer.tsx";
import { FileDrop } from "../composer/file-drop.tsx";
import { TemporaryNote } from "../composer/temporary.tsx";
import { t } from "../i18n.ts";
import { ModelNote } from "../models/model-note.tsx";
import { ConnectionBanner } from "../shell/connection-banner.tsx";
import { useApp } from "../ui/context.ts";
import { Link } from "../ui/link.tsx";
import { Trouble } from "../ui/trouble.tsx";
import { OffScreen } from "./off-screen.tsx";
import { Transcript } from "./transcript.tsx";
import { isVisible } from "./visibility.ts";
import { Greeting, Suggestions } from "./welcome.tsx";

export function ConversationView() {
  const { store } = useApp();
  useMarkAsRead();
  const tree = store.tree.value;
  if (tree?.state.value === "missing") return <Missing />;

  const hasNoMessages = !tree || (tree.state.value === "ready" && tree.branch.value.length === 0);
  const isBlank = hasNoMessages && store.unsent.value.length === 0 && !store.conversation.value?.emptied;
  // The composer keeps its place in both layouts, so that it keeps the focus after the first message.
  return (
    <main class={`conversation ${isBlank ? "blank" : ""}`}>
      {!isBlank && <h2 class="visually-hidden">{t("Messages")}</h2>}
      {isBlank ? <Greeting /> : <Transcript key={tree?.id} tree={tree} />}
      <div class="dock column">
        <Trouble />
        <ConnectionBanner />
        <OffScreen />
        <TemporaryNote />
        {store.mayWrite ? (
          <Composer />
        ) : (
          <p class="fine-print">{t("You can read this conversation, but not write in it.")}</p>
        )}
        {isBlank && store.mayWrite && <Suggestions />}
        {store.model.value?.embedded && store.mayWrite && <ModelNote />}
      </div>
      {store.mayWrite && <FileDrop />}
    </main>
  );
}

function Missing() {
  return (
    <main class="conversation missing">
      <h2>{t("This conversation is not here")}</h2>
      <p>{t("It was deleted, or it is not shared with you.")}</p>
      <Link conversation={null} class="button">
        {t("Start a new chat")}
      </Link>
    </main>
  );
}

function useMarkAsRead(): void {
  const { store } = useApp();
  useSignalEffect(() => {
    const conversation = store.conversation.value;
    if (conversation?.unread && isVisible.value) store.markAsRead(conversation.id);
  });
}
