import { useSignalEffect } from "@preact/signals";
import { t } from "../i18n.ts";
import { Announcer } from "./announcer.tsx";
import { useApp } from "./context.ts";
import { ConversationView } from "./conversation-view.tsx";
import { OpenDialog } from "./dialog.tsx";
import { Header } from "./header.tsx";
import { useShortcuts } from "./shortcuts.tsx";
import { Sidebar } from "./sidebar.tsx";

export function Shell() {
  const { boot, store } = useApp();
  useShortcuts();
  useSignalEffect(() => {
    // The browser's history keeps a page's title.
    const title = store.temporary.value ? t("Temporary chat") : store.conversation.value?.title;
    document.title = [title, boot.site_name].filter(Boolean).join(" · ");
  });
  return (
    <div class="shell">
      <Sidebar />
      <Header />
      <ConversationView />
      <OpenDialog />
      <Announcer />
    </div>
  );
}
