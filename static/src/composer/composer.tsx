import { useComputed } from "@preact/signals";
import { ArrowUp, Square } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "../i18n.ts";
import { ModelPicker } from "../models/model-picker.tsx";
import { useApp } from "../ui/context.ts";
import { COMPOSER, focusComposer, offerComposer, thenWrite } from "../ui/focus.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { DraftBox } from "./draft-box.tsx";
import { TemporaryToggle } from "./temporary.tsx";

export function Composer() {
  const { store } = useApp();
  useLayoutEffect(() => {
    if (document.activeElement === document.body) offerComposer();
  }, []);

  function send() {
    const conversation = store.tree.value?.id ?? null;
    const { text, files } = store.drafts.take(conversation);
    store.outbox.add(conversation, text, { files });
    focusComposer();
  }

  return (
    <div class="composer">
      <DraftBox id={COMPOSER} label={t("Message")} drafts={store.drafts} onSend={send} controls={controls} />
    </div>
  );
}

function controls(send?: () => void) {
  return (
    <>
      <TemporaryToggle />
      <ModelPicker />
      <StopButton />
      <IconButton icon={ArrowUp} label={t("Send")} class="send" disabled={!send} onClick={send} />
    </>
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
