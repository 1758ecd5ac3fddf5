import { useSignal } from "@preact/signals";
import { Paperclip } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "../i18n.ts";
import { useApp } from "../ui/context.ts";
import { EDITOR } from "../ui/focus.ts";

/** Files dropped anywhere on the page go to the edit that is open, or else to the composer. */
export function FileDrop() {
  const { store } = useApp();
  const isOver = useSignal(false);

  useLayoutEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      isOver.value = event.type === "dragover" || (event.type === "dragleave" && !!event.relatedTarget);
      if (event.type !== "drop") return;
      const { drafts } = document.getElementById(EDITOR) ? store.edits : store;
      drafts.attach(store.tree.value?.id ?? null, event.dataTransfer.files);
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [store]);

  if (!isOver.value) return null;
  return (
    <div class="file-drop">
      <Paperclip />
      {t("Drop files to attach them")}
    </div>
  );
}
