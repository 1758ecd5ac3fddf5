import { useComputed } from "@preact/signals";
import { ArrowUp, Square } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n.ts";
import { isFinished } from "../server/types.ts";
import { useApp } from "./context.ts";
import { IconButton } from "./icon-button.tsx";
import { TemporaryToggle } from "./temporary.tsx";
import { attempt } from "./trouble.tsx";

// Safari reports the Enter that confirms an IME candidate after the composition has ended.
const IME_KEY_CODE = 229;

export function Composer() {
  const { boot, store } = useApp();
  const conversation = store.tree.value?.id ?? null;
  const text = store.drafts.get(conversation);
  const box = useTextBox(conversation, text);
  const isTooLong = new TextEncoder().encode(text).length > boot.limits.message_bytes;
  const canSend = text.trim() !== "" && !isTooLong;

  function send() {
    if (!canSend) return;
    store.outbox.add(conversation, text);
    store.drafts.set(conversation, "");
    box.current?.focus();
  }

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE)
      return;
    event.preventDefault();
    send();
  }

  return (
    <div class="composer">
      <textarea
        ref={box}
        rows={1}
        dir="auto"
        aria-label={t("Message")}
        placeholder={t("Write a message")}
        enterkeyhint="send"
        value={text}
        onInput={(event) => store.drafts.set(conversation, event.currentTarget.value)}
        onKeyDown={sendOnEnter}
      />
      <div class="composer-controls">
        <TemporaryToggle />
        {isTooLong ? (
          <span class="composer-problem" role="alert">
            {t("This message is too long to send.")}
          </span>
        ) : (
          <span class="truncated">{boot.model.label}</span>
        )}
        <StopButton />
        <IconButton icon={ArrowUp} label={t("Send")} class="send" disabled={!canSend} onClick={send} />
      </div>
    </div>
  );
}

/** Stops the reply that runs now. One that is queued behind it has its own button. */
function StopButton() {
  const { store } = useApp();
  const running = useComputed(() =>
    store.tree.value?.branch.value.find(({ message }) => !isFinished(message.value)),
  ).value;
  if (!running || !store.mayStop(running.message.peek())) return null;
  return (
    <IconButton
      icon={Square}
      label={t("Stop")}
      class="stop"
      onClick={() => attempt(store.stop(running.id))}
    />
  );
}

/** The box grows with its text, and takes the focus when a conversation is opened. */
function useTextBox(conversation: string | null, text: string) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "auto";
    box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);
  useLayoutEffect(() => {
    // On a touch screen the focus would cover the conversation with a keyboard.
    if (!matchMedia("(pointer: coarse)").matches) box.current?.focus();
  }, [conversation]);
  return box;
}
