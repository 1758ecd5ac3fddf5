import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface Props {
  icon: LucideIcon;
  danger?: boolean;
  /** The next step, if there is one. */
  action?: { label: string; run(): void } | false;
  children: ComponentChildren;
}

/** A line about a message, as opposed to its text. */
export function Note({ icon: Icon, danger, action, children }: Props) {
  return (
    <div class={`note ${danger ? "danger" : ""}`}>
      <Icon />
      <span>{children}</span>
      {action && (
        <button type="button" class={danger ? "button" : "text-button"} onClick={action.run}>
          {action.label}
        </button>
      )}
    </div>
  );
}
