import { t } from "../i18n.ts";
import { sharingOf } from "../server/sharing.ts";
import type { Conversation } from "../server/types.ts";
import { useApp } from "../ui/context.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Links } from "./links.tsx";
import { People } from "./people.tsx";

/** Follows the conversation while it is open, since the user's own role can change. */
export function ShareDialog({ id }: { id: string }) {
  const conversation = useApp().store.conversations.get(id);
  const isOwner = conversation?.role === "owner";
  return (
    <Dialog heading={isOwner ? t("Share this conversation") : t("People in this conversation")}>
      {conversation ? (
        <People conversation={conversation} />
      ) : (
        <p>{t("It was deleted, or it is not shared with you.")}</p>
      )}
      {isOwner && <Links conversation={conversation} />}
    </Dialog>
  );
}

export function LeaveDialog({ conversation: { id, title } }: { conversation: Conversation }) {
  const { boot, store } = useApp();
  async function run() {
    await sharingOf(id).remove(boot.user.id);
    store.forget(id);
  }
  return (
    <Dialog heading={t("Leave this conversation?")} action={{ label: t("Leave"), run, danger: true }}>
      <strong class="truncated">
        <bdi>{title}</bdi>
      </strong>
      <p>{t("What you wrote stays in it. Only its owner can let you back in.")}</p>
    </Dialog>
  );
}
