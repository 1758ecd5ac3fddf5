import { Timer } from "lucide-preact";
import { t } from "../i18n.ts";
import { useApp } from "../ui/context.ts";

/** Offered until the new chat's first message is written, which settles the matter. */
export function TemporaryToggle() {
  const { tree, unsent, startsTemporary } = useApp().store;
  if (tree.value || unsent.value.length > 0) return null;
  function toggle() {
    startsTemporary.value = !startsTemporary.value;
  }
  return (
    <button type="button" class="toggle" aria-pressed={startsTemporary.value} onClick={toggle}>
      <Timer />
      {t("Temporary")}
    </button>
  );
}

export function TemporaryNote() {
  if (!useApp().store.temporary.value) return null;
  return (
    <p class="temporary-note">
      {t("This chat is temporary: it is not listed, and is deleted 24 hours after its last message.")}{" "}
      {t("It is stored until then, the model gets it, and staff may be able to read it.")}{" "}
      <a href="/settings/readers/" target="_blank" rel="noopener">
        {t("Who can?")}
      </a>
    </p>
  );
}
