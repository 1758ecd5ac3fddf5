import { Crown, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { t } from "../i18n.ts";
import { type Member, type Role, sharingOf } from "../server/sharing.ts";
import { useApp } from "../ui/context.ts";
import { IconButton } from "../ui/icon-button.tsx";
import type { Change } from "./use-remote.ts";

interface Props {
  conversation: string;
  member: Member;
  change: Change;
}

function nameOf(role: Role): string {
  return { owner: t("Owner"), editor: t("Editor"), viewer: t("Viewer") }[role];
}

export function PlainMember({ member: { id, username, role } }: { member: Member }) {
  const isMe = id === useApp().boot.user.id;
  return (
    <li>
      <bdi class="truncated">{isMe ? t("{username} (you)", { username }) : username}</bdi>
      <span class="role">{nameOf(role)}</span>
    </li>
  );
}

/** A member as the owner sees them. */
export function ManagedMember({ conversation, member: { id, username, role }, change }: Props) {
  const { conversations } = useApp().store;
  const sharing = sharingOf(conversation);
  const [isAsking, setAsking] = useState(false);
  async function handOver() {
    await sharing.handOver(username);
    await conversations.refresh(conversation);
  }
  return (
    <>
      <li>
        <bdi class="truncated">{username}</bdi>
        <RolePicker
          label={t("Role of {username}", { username })}
          role={role}
          pick={(picked) => change(sharing.share(username, picked))}
        />
        <IconButton
          icon={Crown}
          label={t("Make {username} the owner", { username })}
          onClick={() => setAsking(!isAsking)}
        />
        <IconButton
          icon={X}
          label={t("Remove {username}", { username })}
          onClick={() => change(sharing.remove(id))}
        />
      </li>
      {isAsking && (
        <li class="question">
          <p>{t("Hand over to {username}? You become an editor, and cannot take it back.", { username })}</p>
          <button type="button" class="button" ref={focus} onClick={() => setAsking(false)}>
            {t("Cancel")}
          </button>
          <button type="button" class="button primary" onClick={() => change(handOver())}>
            {t("Hand over")}
          </button>
        </li>
      )}
    </>
  );
}

export function focus(element: HTMLElement | null): void {
  element?.focus();
}

export function RolePicker({ label, role, pick }: { label: string; role: Role; pick(role: Role): void }) {
  return (
    <select aria-label={label} value={role} onChange={(event) => pick(event.currentTarget.value as Role)}>
      <option value="editor">{nameOf("editor")}</option>
      <option value="viewer">{nameOf("viewer")}</option>
    </select>
  );
}
