import { CircleAlert, Paperclip } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isPhoto, pickUnderway } from "../files/use-reading.ts";
import { t } from "../i18n.ts";
import type { Drafts } from "../store/drafts.ts";
import { useApp } from "../ui/context.ts";
import { isTouchScreen } from "../ui/focus.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Note } from "../ui/note.tsx";
import { DraftFiles } from "./draft-files.tsx";

// Safari reports the Enter that confirms an IME candidate after the composition has ended.
const IME_KEY_CODE = 229;

interface Props {
  id: string;
  label: string;
  drafts: Drafts;
  onSend(): void;
  onEscape?(): void;
  /** The buttons. `send` is missing while the draft cannot be sent. */
  controls(send?: () => void): ComponentChildren;
}

/** Where a message is written, be it a new one or an edit. */
export function DraftBox({ id, label, drafts, onSend, onEscape, controls }: Props) {
  const conversation = useApp().store.tree.value?.id ?? null;
  const { text, files } = drafts.get(conversation);
  const box = useGrowingBox(text);
  const obstacle = useObstacle(drafts, conversation);
  const hasContent = text.trim() !== "" || files.length > 0;
  const isBeingRead = drafts.uploads.pendingIn(conversation) > 0 || files.some(({ id }) => pickUnderway(id));
  const send = hasContent && !obstacle && !isBeingRead ? onSend : undefined;
  const focus = () => box.current?.focus();

  function onKeyDown(event: KeyboardEvent) {
    if (event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (event.key === "Escape") onEscape?.();
    if (event.key !== "Enter") return;
    // A phone's keyboard has no Shift+Enter, so there Enter starts a new line and the button sends.
    if (isTouchScreen() && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    send?.();
  }

  function onPaste(event: ClipboardEvent) {
    const pasted = event.clipboardData;
    // Office programs put a picture of the copied text beside it.
    if (!pasted?.files.length || ["text/plain", "text/html"].every((type) => pasted.types.includes(type)))
      return;
    event.preventDefault();
    drafts.attach(conversation, pasted.files);
  }

  return (
    <>
      <DraftFiles drafts={drafts} conversation={conversation} afterRemoval={focus} />
      {obstacle && (
        <div class="draft-problem" role="alert">
          <Note icon={CircleAlert}>{obstacle}</Note>
        </div>
      )}
      <textarea
        ref={box}
        id={id}
        rows={1}
        dir="auto"
        aria-label={label}
        placeholder={t("Write a message")}
        enterkeyhint={isTouchScreen() ? "enter" : "send"}
        value={text}
        onInput={(event) => drafts.change(conversation, { text: event.currentTarget.value })}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      <div class="composer-controls">
        <AttachButton attach={(picked) => drafts.attach(conversation, picked)} />
        {controls(send)}
      </div>
    </>
  );
}

function AttachButton({ attach }: { attach(files: Iterable<File>): void }) {
  const input = useRef<HTMLInputElement>(null);
  function onChange({ currentTarget }: { currentTarget: HTMLInputElement }) {
    attach(currentTarget.files ?? []);
    currentTarget.value = ""; // or picking the same file again would be no change
  }
  return (
    <>
      <IconButton icon={Paperclip} label={t("Attach files")} onClick={() => input.current?.click()} />
      <input ref={input} type="file" multiple hidden onChange={onChange} />
    </>
  );
}

/** Why the server would refuse the draft, as far as the page can tell. */
function useObstacle(drafts: Drafts, conversation: string | null): string | undefined {
  const { boot, store } = useApp();
  const { text, files } = drafts.get(conversation);
  const model = store.model.value;
  if (store.models.offered.value.length === 0) {
    return t("No model is on offer to you. Ask an administrator for one.");
  }
  if (store.models.isWithdrawnIn(conversation)) {
    return t("The model or assistant of this chat is not on offer to you. Choose one to go on.");
  }
  if (new TextEncoder().encode(text).length > boot.limits.message_bytes) {
    return t("This message is too long to send.");
  }
  if (model && !model.sees_images && files.some(isPhoto)) {
    return t("{model} cannot see images. Remove the image, or pick another model.", { model: model.label });
  }
}

function useGrowingBox(text: string) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "auto";
    box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);
  return box;
}
