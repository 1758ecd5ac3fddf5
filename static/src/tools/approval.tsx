import { useMemo, useState } from "preact/hooks";
import { t } from "../i18n.ts";
import { useAuthor } from "../messages/author.ts";
import type { Answer, Message } from "../server/types.ts";
import type { Call } from "../store/calls.ts";
import { useApp } from "../ui/context.ts";
import { attempt } from "../ui/trouble.tsx";
import { revealUnseen, spellOutInput } from "./spell-out.ts";

const REASON_CHARACTERS = 2000;

interface Props {
  call: Call;
  reply: Message;
  onAnswer(): void;
}

export function Approval({ call, reply, onAnswer }: Props) {
  const { store } = useApp();
  const mayAnswer = useAuthor(reply).isMine && store.mayWrite;
  const names = { tool: revealUnseen(call.toolName), name: reply.author.username };

  function answer(choice: Omit<Answer, "id">) {
    void attempt(store.answer(reply.id, { id: call.approval?.id ?? "", ...choice }));
    onAnswer();
  }
  return (
    <fieldset class="approval">
      <legend>
        {mayAnswer
          ? t("Allow “{tool}” to run with this input?", names)
          : t("Waiting for {name} to allow or deny “{tool}”.", names)}
      </legend>
      <Arguments call={call} />
      {mayAnswer && <Choice answer={answer} />}
    </fieldset>
  );
}

/** Never cut, and in no box that scrolls: what is out of sight would be approved too. */
function Arguments({ call }: { call: Call }) {
  return <pre dir="ltr">{useMemo(() => spellOutInput(call), [call.input])}</pre>;
}

function Choice({ answer }: { answer(choice: Omit<Answer, "id">): void }) {
  const [reason, setReason] = useState("");
  function deny(event: Event) {
    event.preventDefault();
    answer({ approved: false, reason });
  }
  return (
    <form onSubmit={deny}>
      <input
        aria-label={t("Reason for denying (optional)")}
        placeholder={t("Reason for denying (optional)")}
        autocomplete="off"
        dir="auto"
        maxLength={REASON_CHARACTERS}
        value={reason}
        onInput={(event) => setReason(event.currentTarget.value)}
      />
      <button type="submit" class="button">
        {t("Deny")}
      </button>
      <button type="button" class="button primary" onClick={() => answer({ approved: true })}>
        {t("Allow")}
      </button>
    </form>
  );
}
