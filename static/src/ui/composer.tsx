import { useComputed } from "@preact/signals";
import { ArrowUp, Square } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n.ts";
import { useApp } from "./context.ts";
import { COMPOSER, offerComposer, thenWrite } from "./focus.ts";
import { IconButton } from "./icon-button.tsx";
import { ModelPicker } from "./model-picker.tsx";
import { TemporaryToggle } from "./temporary.tsx";

// Safari reports the Enter that confirms an IME candidate after the composition has ended.
const IME_KEY_CODE = 229;

export function Composer() {
  const { boot, store } = useApp();
  const conversation = store.tree.value?.id ?? null;
  const text = store.drafts.get(conversation);
  const box = useTextBox(text);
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
        id={COMPOSER}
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
          <ModelPicker />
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
  const reply = useComputed(() => store.stoppable).value;
  if (!reply) return null;
  const stop = () => thenWrite(store.stop(reply));
  return <IconButton icon={Square} label={t("Stop")} class="stop" onClick={stop} />;
}

/** The box grows with its text. It starts with the focus, unless something else has it. */
function useTextBox(text: string) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "auto";
    box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) offerComposer();
  }, []);
  return box;
}
