import { Check, Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { t } from "../i18n.ts";
import { IconButton } from "./icon-button.tsx";
import { attempt } from "./trouble.tsx";

const CONFIRMATION_MS = 1500;

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else copyByCommand(text);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  }
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? t("Copied") : label}
      onClick={() => attempt(copy())}
    />
  );
}

/** Browsers offer no `navigator.clipboard` to a page served over plain HTTP from another machine. */
function copyByCommand(text: string): void {
  function supply(event: ClipboardEvent) {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }
  document.addEventListener("copy", supply);
  const wasCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (!wasCopied) throw new Error(t("The browser refused to copy. Select the text and copy it yourself."));
}
