import { useSignalEffect } from "@preact/signals";
import { Announcer } from "../conversation/announcer.tsx";
import { ConversationView } from "../conversation/conversation-view.tsx";
import { Header } from "../conversation/header.tsx";
import { t } from "../i18n.ts";
import { Sidebar } from "../sidebar/sidebar.tsx";
import { useApp } from "../ui/context.ts";
import { OpenDialog } from "../ui/dialog.tsx";
import { useShortcuts } from "./shortcuts.tsx";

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
