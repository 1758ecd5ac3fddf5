import { useComputed } from "@preact/signals";
import { Clock, Pencil } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Store } from "../store/store.ts";
import { useApp } from "../ui/context.ts";
import { Note } from "../ui/note.tsx";
import { navigate } from "../ui/router.ts";

/** The action that brings a message of the open conversation onto the screen. */
export function showAction(store: Store, message: string) {
  return { label: t("Show"), run: () => navigate(store, store.tree.value?.id ?? null, { message }) };
}

/** Tells of the user's unfinished work that the branch on screen does not show. */
export function OffScreen() {
  const { store } = useApp();
  const conversation = store.tree.value?.state.value === "ready" ? store.tree.value.id : undefined;
  const edit = conversation && store.mayWrite && store.edits.hiddenIn(conversation);
  // A reply on screen that waits for the hidden one says so itself.
  const reply = useComputed(() => !store.firstUnfinished.value && store.hiddenReply.value).value;
  return (
    <div class="off-screen">
      {reply && store.isMine(reply) && (
        <Note icon={Clock} action={showAction(store, reply.id)}>
          {t("Your reply on another branch is not finished.")}
        </Note>
      )}
      {edit && (
        <Note
          icon={Pencil}
          action={showAction(store, edit.id)}
          otherAction={{ label: t("Discard"), run: () => store.edits.cancel(conversation) }}
        >
          {t("You have an unfinished edit elsewhere in this conversation.")}
        </Note>
      )}
    </div>
  );
}
