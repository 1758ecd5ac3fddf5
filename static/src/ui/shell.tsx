import { useSignalEffect } from "@preact/signals";
import { Announcer } from "./announcer.tsx";
import { useApp } from "./context.ts";
import { ConversationView } from "./conversation-view.tsx";
import { Header } from "./header.tsx";
import { Sidebar } from "./sidebar.tsx";

export function Shell() {
  const { boot, store } = useApp();
  useSignalEffect(() => {
    document.title = [store.conversation.value?.title, boot.site_name].filter(Boolean).join(" · ");
  });
  return (
    <div class="shell">
      <Sidebar />
      <Header />
      <ConversationView />
      <Announcer />
    </div>
  );
}
