import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

type Action = { label: string; run(): void } | false;

interface Props {
  icon: LucideIcon;
  danger?: boolean;
  /** The next step, if there is one. */
  action?: Action;
  otherAction?: Action;
  children: ComponentChildren;
}

/** A line about a message, as opposed to its text. */
export function Note({ icon: Icon, danger, action, otherAction, children }: Props) {
  const button = (offered?: Action) =>
    offered && (
      <button type="button" class={danger ? "button" : "text-button"} onClick={offered.run}>
        {offered.label}
      </button>
    );
  return (
    <div class={`note ${danger ? "danger" : ""}`}>
      <Icon />
      <span>{children}</span>
      {button(action)}
      {button(otherAction)}
    </div>
  );
}
