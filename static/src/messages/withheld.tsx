import { EyeOff } from "lucide-preact";
import { t } from "../i18n.ts";
import { Note } from "../ui/note.tsx";

export function Withheld() {
  return <Note icon={EyeOff}>{t("This message is withheld.")}</Note>;
}
