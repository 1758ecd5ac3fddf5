import { signal } from "@preact/signals";
import { CircleAlert, X } from "lucide-preact";
import { t } from "../i18n.ts";
import { IconButton } from "./icon-button.tsx";

const trouble = signal("");

/** For an action that the user asked for: if it fails, the page says why, until the next one. */
export async function attempt(action: Promise<unknown>): Promise<void> {
  dismiss();
  await action.catch((error: Error) => {
    trouble.value = error.message;
  });
}

function dismiss(): void {
  trouble.value = "";
}

export function Trouble() {
  if (!trouble.value) return null;
  return (
    <div class="banner danger" role="alert">
      <CircleAlert />
      <span>{trouble.value}</span>
      <IconButton icon={X} label={t("Dismiss")} onClick={dismiss} />
    </div>
  );
}
