import { t } from "../i18n.ts";
import type { Message } from "../server/types.ts";
import { useApp } from "../ui/context.ts";
import { EDITOR, focusOnceShown, offerComposer } from "../ui/focus.ts";
import { DraftBox } from "./draft-box.tsx";

/** Stands in the place of the message that is being edited. */
export function Editor({ message: { id, conversation } }: { message: Message }) {
  const { edits } = useApp().store;

  function send() {
    edits.send(conversation);
    offerComposer();
  }

  function cancel() {
    edits.cancel(conversation);
    focusOnceShown(`edit-${id}`);
  }

  const controls = (sendIfReady?: () => void) => (
    <>
      <span>{t("The original stays, as an earlier version.")}</span>
      <button type="button" class="button" onClick={cancel}>
        {t("Cancel")}
      </button>
      <button type="button" class="button primary" disabled={!sendIfReady} onClick={sendIfReady}>
        {t("Send edit")}
      </button>
    </>
  );
  return (
    <div class="composer editor">
      <DraftBox
        id={EDITOR}
        label={t("Edited message")}
        drafts={edits.drafts}
        onSend={send}
        onEscape={cancel}
        controls={controls}
      />
    </div>
  );
}
