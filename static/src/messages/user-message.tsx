import { useComputed } from "@preact/signals";
import { CircleAlert, Clock, EyeOff, Pencil } from "lucide-preact";
import { Editor } from "../composer/editor.tsx";
import { DeleteButton } from "../deleting/delete-button.tsx";
import { Files } from "../files/files.tsx";
import { t } from "../i18n.ts";
import type { Message } from "../server/types.ts";
import type { Draft } from "../store/drafts.ts";
import { filesOf } from "../store/files.ts";
import type { Unsent } from "../store/outbox.ts";
import type { TreeNode } from "../store/tree.ts";
import { useApp } from "../ui/context.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { COMPOSER, EDITOR, focusOnceShown } from "../ui/focus.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Note } from "../ui/note.tsx";
import { useAuthor } from "./author.ts";
import { textOf } from "./parts.tsx";
import { Versions } from "./versions.tsx";
import { Withheld } from "./withheld.tsx";

export function UserMessage({ message, reply }: { message: Message; reply?: TreeNode }) {
  const { store } = useApp();
  const { isMine, isNamed } = useAuthor(message);
  const name = isMine ? t("You") : message.author.username;
  const content = { text: textOf(message.parts), files: filesOf(message.parts) };
  const mayEdit = isMine && store.mayWrite && !message.metadata.withheld;
  if (mayEdit && store.edits.in(message.conversation)?.id === message.id) return <Editor message={message} />;
  return (
    <article class="user-message" aria-label={name}>
      {isNamed && <span class="author">{name}</span>}
      {message.metadata.withheld ? <Withheld /> : <Content {...content} />}
      {reply && <LeftOut reply={reply} />}
      <div class="message-actions">
        {content.text && <CopyButton text={content.text} label={t("Copy message")} />}
        {mayEdit && <EditButton message={message} content={content} />}
        <DeleteButton message={message} />
        <Versions message={message} />
      </div>
    </article>
  );
}

/** The server leaves a message out of later prompts if its reply was stopped with nothing in it. */
function LeftOut({ reply }: { reply: TreeNode }) {
  const { status, parts, metadata, removed_before } = reply.message.value;
  if (removed_before || status !== "canceled" || parts.length > 0 || metadata.withheld) return null;
  return <Note icon={EyeOff}>{t("Cancelled, so later replies will not see this.")}</Note>;
}

function EditButton({ message, content }: { message: Message; content: Draft }) {
  const { store } = useApp();
  const isBusy = useComputed(() => store.edits.isBusyIn(message.conversation)).value;
  function begin() {
    store.edits.begin(message.conversation, message, content);
    focusOnceShown(EDITOR);
  }
  return (
    <IconButton
      id={`edit-${message.id}`}
      icon={Pencil}
      label={t("Edit message")}
      disabled={isBusy}
      onClick={begin}
    />
  );
}

export function UnsentMessage({ unsent }: { unsent: Unsent }) {
  const { store } = useApp();
  const { problem } = unsent;
  const edit = () => focusOnceShown(store.takeBack(unsent) === store.drafts ? COMPOSER : EDITOR);
  return (
    <article class={`user-message ${problem ? "unsent" : ""}`} aria-label={t("You")}>
      {store.conversation.value?.shared && <span class="author">{t("You")}</span>}
      <Content text={unsent.text} files={unsent.files} />
      {problem?.temporary && (
        <Note icon={Clock}>
          {t("{reason} This will be sent as soon as possible.", { reason: problem.message })}
        </Note>
      )}
      {problem?.temporary === false && (
        <Note icon={CircleAlert} action={{ label: t("Edit"), run: edit }}>
          {t("Not sent. {reason}", { reason: problem.message })}
        </Note>
      )}
    </article>
  );
}

function Content({ text, files }: Draft) {
  return (
    <>
      <Files files={files} />
      {text.trim() && (
        <p class="bubble" dir="auto">
          {text}
        </p>
      )}
    </>
  );
}
