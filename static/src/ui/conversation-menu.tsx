import { Ellipsis, type LucideIcon, Pencil, Pin, PinOff, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { t } from "../i18n.ts";
import type { Conversation, ConversationChanges } from "../server/types.ts";
import { useApp } from "./context.ts";
import { Dialog } from "./dialog.tsx";
import { IconButton } from "./icon-button.tsx";
import { attempt } from "./trouble.tsx";

const MENU = "conversation-menu";
const LONGEST_TITLE = 200;

export function ConversationMenu({ conversation }: { conversation: Conversation }) {
  const { store } = useApp();
  const { id, title, role, pinned } = conversation;
  const [dialog, setDialog] = useState<"rename" | "delete" | null>(null);
  const close = () => setDialog(null);
  const change = (changes: ConversationChanges) => attempt(store.conversations.change(id, changes));
  return (
    <>
      <IconButton icon={Ellipsis} label={t("Conversation options")} popovertarget={MENU} />
      <div id={MENU} class="menu" popover="auto">
        {role !== "viewer" && <Item icon={Pencil} label={t("Rename")} onClick={() => setDialog("rename")} />}
        <Item
          icon={pinned ? PinOff : Pin}
          label={pinned ? t("Unpin") : t("Pin")}
          onClick={() => change({ pinned: !pinned })}
        />
        {role === "owner" && <Item icon={Trash2} label={t("Delete")} onClick={() => setDialog("delete")} />}
      </div>
      {dialog === "rename" && (
        <RenameDialog title={title} onRename={(title) => change({ title })} onClose={close} />
      )}
      {dialog === "delete" && (
        <DeleteDialog onDelete={() => attempt(store.deleteConversation(id))} onClose={close} />
      )}
    </>
  );
}

function Item({ icon: Icon, label, onClick }: { icon: LucideIcon; label: string; onClick(): void }) {
  return (
    <button type="button" class="row" popovertarget={MENU} popovertargetaction="hide" onClick={onClick}>
      <Icon />
      {label}
    </button>
  );
}

function RenameDialog(props: { title: string; onRename(title: string): void; onClose(): void }) {
  const [title, setTitle] = useState(props.title);
  return (
    <Dialog
      heading={t("Rename this conversation")}
      action={{ label: t("Rename"), run: () => props.onRename(title.trim()) }}
      onClose={props.onClose}
    >
      <input
        aria-label={t("Title")}
        dir="auto"
        required
        maxLength={LONGEST_TITLE}
        value={title}
        onInput={(event) => setTitle(event.currentTarget.value)}
      />
    </Dialog>
  );
}

function DeleteDialog({ onDelete, onClose }: { onDelete(): void; onClose(): void }) {
  return (
    <Dialog
      heading={t("Delete this conversation?")}
      action={{ label: t("Delete"), run: onDelete, danger: true }}
      onClose={onClose}
    >
      <p>{t("Its messages are deleted for everyone in it. This cannot be undone.")}</p>
    </Dialog>
  );
}
