import { Check, Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { t } from "../i18n.ts";
import { IconButton } from "./icon-button.tsx";
import { attempt } from "./trouble.tsx";

const CONFIRMATION_MS = 1500;

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  // Browsers offer no clipboard to a page served over plain HTTP from another machine.
  if (!globalThis.isSecureContext) return null;

  async function copy() {
    await navigator.clipboard.writeText(text);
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
