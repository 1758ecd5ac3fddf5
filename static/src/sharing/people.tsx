import { useState } from "preact/hooks";
import { t } from "../i18n.ts";
import { type Role, sharingOf } from "../server/sharing.ts";
import type { Conversation } from "../server/types.ts";
import { useConfirmation } from "./confirmation.tsx";
import { ManagedMember, PlainMember, RolePicker } from "./member.tsx";
import { type Change, useRemote } from "./use-remote.ts";

export function People({ conversation }: { conversation: Conversation }) {
  const { id } = conversation;
  const { value: members = [], problem, change } = useRemote(conversation, sharingOf(id).members);
  const isOwner = conversation.role === "owner";
  return (
    <section class="sharing">
      {isOwner && <Invitation conversation={id} change={change} />}
      {problem && <p role="alert">{problem}</p>}
      <ul aria-label={t("Members")}>
        {members.map((member) =>
          isOwner && member.role !== "owner" ? (
            <ManagedMember key={member.id} conversation={id} member={member} change={change} />
          ) : (
            <PlainMember key={member.id} member={member} />
          ),
        )}
      </ul>
    </section>
  );
}

function Invitation({ conversation, change }: { conversation: string; change: Change }) {
  const [username, setUsername] = useState("");
  const [role, setRole] = useState<Role>("editor");
  const sharing = sharingOf(conversation);
  const { share, question } = useConfirmation(t("Share anyway"), sharing.privateReplies, change);
  function submit(event: Event) {
    event.preventDefault();
    const clear = () => setUsername((typed) => (typed === username ? "" : typed));
    share((confirm) => sharing.share(username, role, confirm).then(clear));
  }
  return (
    <>
      <p>{t("Members see every branch and file, and watch replies as they are written.")}</p>
      <form class="fields" onSubmit={submit}>
        <input
          aria-label={t("Username")}
          placeholder={t("Username")}
          autocomplete="off"
          autocapitalize="none"
          spellcheck={false}
          required
          value={username}
          onInput={(event) => setUsername(event.currentTarget.value)}
        />
        <RolePicker label={t("Role")} role={role} pick={setRole} />
        <button type="submit" class="button primary">
          {t("Add")}
        </button>
      </form>
      {question}
    </>
  );
}
