import type { LucideIcon } from "lucide-preact";

interface Props {
  icon: LucideIcon;
  label: string;
  id?: string;
  class?: string;
  disabled?: boolean;
  popovertarget?: string;
  onClick?(): void;
}

export function IconButton({ icon: Icon, label, class: variant = "", ...attributes }: Props) {
  return (
    <button type="button" class={`icon-button ${variant}`} aria-label={label} title={label} {...attributes}>
      <Icon />
    </button>
  );
}
