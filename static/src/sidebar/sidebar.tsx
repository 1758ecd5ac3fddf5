import { Archive, Keyboard, MessagesSquare, SquarePen, X } from "lucide-preact";
import { t } from "../i18n.ts";
import { showShortcuts } from "../shell/shortcuts.tsx";
import { useApp } from "../ui/context.ts";
import { focusComposer, SIDEBAR } from "../ui/focus.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Link } from "../ui/link.tsx";
import { Logo } from "../ui/logo.tsx";
import { AccountMenu } from "./account-menu.tsx";
import { ConversationList } from "./conversation-list.tsx";
import { SearchBox } from "./search-box.tsx";

/** A popover on a narrow screen; on a wide one the stylesheet keeps it in view. */
export function Sidebar() {
  const { boot } = useApp();
  return (
    <nav id={SIDEBAR} class="sidebar" popover="auto" aria-label={t("Conversations")}>
      <button type="button" class="button skip wide-only" onClick={focusComposer}>
        {t("Skip to the message box")}
      </button>
      <div class="brand">
        <Logo />
        <span class="truncated">{boot.site_name}</span>
        <IconButton icon={X} label={t("Close the sidebar")} class="narrow-only" popovertarget={SIDEBAR} />
      </div>
      <Link conversation={null} class="row new-chat">
        <SquarePen />
        {t("New chat")}
      </Link>
      <SearchBox />
      <ConversationList />
      <div class="sidebar-tools">
        <ArchiveSwitch />
        <IconButton
          icon={Keyboard}
          label={t("Keyboard shortcuts")}
          class="wide-only"
          onClick={showShortcuts}
        />
      </div>
      <AccountMenu />
    </nav>
  );
}

function ArchiveSwitch() {
  const { store } = useApp();
  const { query, archived } = store.conversations.filter.value;
  if (query) return null;
  return (
    <button type="button" class="row" onClick={() => store.list({ query, archived: !archived })}>
      {archived ? <MessagesSquare /> : <Archive />}
      {archived ? t("Back to conversations") : t("Archived")}
    </button>
  );
}
