import { t } from "../i18n.ts";

export function Gap() {
  return <p class="gap">{t("A message was deleted here.")}</p>;
}
