import { PanelLeft, SquarePen } from "lucide-preact";
import { t } from "../i18n.ts";
import { useApp } from "./context.ts";
import { ConversationMenu, shareControl } from "./conversation-menu.tsx";
import { titleOf } from "./conversation-row.tsx";
import { SIDEBAR } from "./focus.ts";
import { IconButton } from "./icon-button.tsx";
import { Link } from "./link.tsx";

export function Header() {
  const { store } = useApp();
  const conversation = store.conversation.value;
  const isUnknown = store.tree.value && !conversation;
  const share = conversation && !conversation.temporary && shareControl(conversation);
  return (
    <header class="header">
      <IconButton
        icon={PanelLeft}
        label={t("Open the sidebar")}
        class="narrow-only"
        popovertarget={SIDEBAR}
      />
      <h1 class="truncated">
        <bdi>{isUnknown ? t("Conversation") : titleOf(conversation)}</bdi>
      </h1>
      {conversation?.archived && <span class="tag">{t("Archived")}</span>}
      {share && <IconButton icon={share.icon} label={share.label} onClick={share.run} />}
      {store.tree.value && (
        <Link conversation={null} class="icon-button narrow-only" aria-label={t("New chat")}>
          <SquarePen />
        </Link>
      )}
      {conversation && (
        <ConversationMenu
          key={conversation.id}
          id="open-options"
          label={t("Conversation options")}
          conversation={conversation}
        />
      )}
    </header>
  );
}
