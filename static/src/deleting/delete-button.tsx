import { Trash2 } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Message } from "../server/types.ts";
import { useApp } from "../ui/context.ts";
import { openDialog } from "../ui/dialog.tsx";
import { IconButton } from "../ui/icon-button.tsx";
import { DeleteMessageDialog } from "./delete-dialog.tsx";

/** Also for a member who may no longer write, since the words are still theirs. */
export function DeleteButton({ message }: { message: Message }) {
  if (!useApp().store.isMine(message)) return null;
  return (
    <IconButton
      icon={Trash2}
      label={message.role === "user" ? t("Delete message") : t("Delete reply")}
      onClick={() => openDialog(<DeleteMessageDialog message={message} />)}
    />
  );
}
