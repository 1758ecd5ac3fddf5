import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { plural, t } from "../i18n.ts";
import { deleteMessage, derivedFrom } from "../server/api.ts";
import type { Conversation, Message, Page, SourcedReply } from "../server/types.ts";
import { useApp } from "../ui/context.ts";
import { Dialog } from "../ui/dialog.tsx";
import { ReplyList } from "../ui/reply-list.tsx";

export function DeleteConversationDialog({ conversation: { id, title } }: { conversation: Conversation }) {
  const { store } = useApp();
  return (
    <DeleteDialog
      heading={t("Delete this conversation?")}
      findDerived={() => derivedFrom("conversations", id)}
      remove={(derived) => store.deleteConversation(id, derived)}
    >
      <strong class="truncated">
        <bdi>{title}</bdi>
      </strong>
      <p>{t("Its messages are deleted for everyone in it. This cannot be undone.")}</p>
    </DeleteDialog>
  );
}

export function DeleteMessageDialog({ message: { id, role, conversation } }: { message: Message }) {
  const { store } = useApp();
  return (
    <DeleteDialog
      heading={role === "user" ? t("Delete this message?") : t("Delete this reply?")}
      findDerived={() => derivedFrom("messages", id)}
      remove={(derived) => deleteMessage(id, derived).then(() => store.messagesChanged(conversation))}
    >
      {role === "user" && (
        <p>{t("Its files, the model’s answers to it and any title made from it go too.")}</p>
      )}
      <p>{t("Later messages stay. This cannot be undone.")}</p>
    </DeleteDialog>
  );
}

interface Props {
  heading: string;
  findDerived(): Promise<Page<SourcedReply>>;
  remove(derived: boolean): Promise<void>;
  children: ComponentChildren;
}

function DeleteDialog({ heading, findDerived, remove, children }: Props) {
  const [derived, setDerived] = useState<Page<SourcedReply>>();
  const [withDerived, setWithDerived] = useState(false);
  // If they cannot be listed, the deletion is still the user's to make, and says what is wrong.
  const finding = useMemo(() => findDerived().catch(() => undefined), []);
  useEffect(() => void finding.then(setDerived), []);
  async function run() {
    const isUnseen = !derived && !!(await finding)?.results.length;
    if (isUnseen) throw new Error(t("Look at these replies first, and then press Delete again."));
    await remove(withDerived);
  }
  const count = derived?.results.length ?? 0;
  return (
    <Dialog heading={heading} action={{ label: t("Delete"), run, danger: true }}>
      {children}
      {derived && count > 0 && (
        <>
          <p>
            {plural(
              "A reply elsewhere drew on it, and may repeat it in the model’s own words.",
              "These replies elsewhere drew on it, and may repeat it in the model’s own words.",
              count,
            )}
          </p>
          <ReplyList replies={derived} detail={({ title }) => title} />
          <label class="choice">
            <input
              type="checkbox"
              checked={withDerived}
              onChange={(event) => setWithDerived(event.currentTarget.checked)}
            />
            {plural("Delete that reply too", "Delete those replies too", count)}
          </label>
        </>
      )}
    </Dialog>
  );
}
