import {
  Archive,
  ArchiveRestore,
  FileBraces,
  FileText,
  LogOut,
  Pencil,
  Pin,
  PinOff,
  Trash2,
  UserPlus,
  Users,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { DeleteConversationDialog } from "../deleting/delete-dialog.tsx";
import { t } from "../i18n.ts";
import { download } from "../server/api.ts";
import type { Conversation, ConversationChanges } from "../server/types.ts";
import { LeaveDialog, ShareDialog } from "../sharing/share-dialog.tsx";
import { useApp } from "../ui/context.ts";
import { Dialog, openDialog } from "../ui/dialog.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { attempt } from "../ui/trouble.tsx";

const LONGEST_TITLE = 200;

interface Props {
  conversation: Conversation;
}

export function ConversationMenu({ conversation, ...button }: Props & { id: string; label: string }) {
  const { id, role, temporary } = conversation;
  const rename = () => openDialog(<RenameDialog conversation={conversation} />);
  const remove = () => openDialog(<DeleteConversationDialog conversation={conversation} />);
  const leave = () => openDialog(<LeaveDialog conversation={conversation} />);
  return (
    <Menu {...button}>
      {!temporary && <MenuItem {...shareControl(conversation)} />}
      {role !== "viewer" && <MenuItem icon={Pencil} label={t("Rename")} run={rename} />}
      {!temporary && <Filing conversation={conversation} />}
      <MenuItem icon={FileText} label={t("Download as Markdown")} run={() => download(id, "markdown")} />
      <MenuItem icon={FileBraces} label={t("Download as JSON")} run={() => download(id, "json")} />
      {role === "owner" ? (
        <MenuItem icon={Trash2} label={t("Delete")} run={remove} />
      ) : (
        <MenuItem icon={LogOut} label={t("Leave")} run={leave} />
      )}
    </Menu>
  );
}

/** What opens the share dialog, in this menu and in the header. */
export function shareControl({ id, role, shared }: Conversation) {
  return {
    icon: shared ? Users : UserPlus,
    label: role === "owner" ? t("Share") : t("People"),
    run: () => openDialog(<ShareDialog id={id} />),
  };
}

function Filing({ conversation: { id, pinned, archived } }: Props) {
  const { conversations } = useApp().store;
  const change = (changes: ConversationChanges) => attempt(conversations.change(id, changes));
  return (
    <>
      <MenuItem
        icon={pinned ? PinOff : Pin}
        label={pinned ? t("Unpin") : t("Pin")}
        run={() => change({ pinned: !pinned })}
      />
      <MenuItem
        icon={archived ? ArchiveRestore : Archive}
        label={archived ? t("Restore") : t("Archive")}
        run={() => change({ archived: !archived })}
      />
    </>
  );
}

function RenameDialog({ conversation }: Props) {
  const { conversations } = useApp().store;
  const [title, setTitle] = useState(conversation.title);
  const run = () => conversations.change(conversation.id, { title: title.trim() });
  return (
    <Dialog heading={t("Rename this conversation")} action={{ label: t("Rename"), run }}>
      <input
        aria-label={t("Title")}
        dir="auto"
        required
        maxLength={LONGEST_TITLE}
        value={title}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => setTitle(event.currentTarget.value)}
      />
    </Dialog>
  );
}
