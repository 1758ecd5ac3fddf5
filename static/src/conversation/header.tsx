import { PanelLeft, SquarePen } from "lucide-preact";
import { t } from "../i18n.ts";
import { ConversationMenu, shareControl } from "../sidebar/conversation-menu.tsx";
import { titleOf } from "../sidebar/conversation-row.tsx";
import { useApp } from "../ui/context.ts";
import { SIDEBAR } from "../ui/focus.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Link } from "../ui/link.tsx";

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
