import { CloudOff } from "lucide-preact";
import { t } from "../i18n.ts";
import { useApp } from "../ui/context.ts";

export function ConnectionBanner() {
  const { store, reconnect } = useApp();
  if (store.connection.value !== "lost") return null;
  return (
    <div class="banner connection">
      <CloudOff />
      <span>{t("Reconnecting…")}</span>
      <button type="button" class="text-button" onClick={reconnect}>
        {t("Try now")}
      </button>
    </div>
  );
}
