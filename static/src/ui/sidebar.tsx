import { SquarePen, X } from "lucide-preact";
import { t } from "../i18n.ts";
import { AccountMenu } from "./account-menu.tsx";
import { useApp } from "./context.ts";
import { ConversationList } from "./conversation-list.tsx";
import { IconButton } from "./icon-button.tsx";
import { Link } from "./link.tsx";
import { Logo } from "./logo.tsx";

/** A popover on a narrow screen; on a wide one the stylesheet keeps it in view. */
export function Sidebar() {
  const { boot } = useApp();
  return (
    <nav id="sidebar" class="sidebar" popover="auto" aria-label={t("Conversations")}>
      <div class="brand">
        <Logo />
        <span>{boot.site_name}</span>
        <IconButton icon={X} label={t("Close the sidebar")} class="narrow-only" popovertarget="sidebar" />
      </div>
      <Link conversation={null} class="row new-chat">
        <SquarePen />
        {t("New chat")}
      </Link>
      <ConversationList />
      <AccountMenu />
    </nav>
  );
}
