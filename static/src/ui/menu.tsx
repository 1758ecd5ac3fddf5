import { useSignal } from "@preact/signals";
import { Ellipsis, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { IconButton } from "./icon-button.tsx";

const GAP_PX = 4;

type Edge = "start" | "end";

interface PopupProps {
  /** The id of its button. */
  id: string;
  label: string;
  /** Which of the button's edges it lines up with. */
  edge?: Edge;
  children: ComponentChildren;
}

interface ItemProps {
  icon: LucideIcon;
  label: string;
  current?: boolean;
  run(): void;
}

export function Menu({ icon = Ellipsis, ...popup }: PopupProps & { icon?: LucideIcon }) {
  return (
    <>
      <IconButton id={popup.id} icon={icon} label={popup.label} popovertarget={`${popup.id}-menu`} />
      <MenuPopup {...popup} />
    </>
  );
}

/** Empty until it is first opened, since every reply has one that may list many models. */
export function MenuPopup({ id, edge = "end", children }: Omit<PopupProps, "label">) {
  const isFilled = useSignal(false);
  function prepare(event: { currentTarget: HTMLElement }) {
    isFilled.value = true;
    placeBeside(id, edge, event.currentTarget);
  }
  return (
    <div id={`${id}-menu`} class="menu" popover="auto" data-opener={id} onBeforeToggle={prepare}>
      {isFilled.value && children}
    </div>
  );
}

export function MenuItem({ icon: Icon, label, current, run }: ItemProps) {
  function choose(event: { currentTarget: HTMLElement }) {
    event.currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
    run();
  }
  return (
    <button type="button" class="row" aria-current={current || undefined} onClick={choose}>
      <Icon />
      {label}
    </button>
  );
}

/** Below the button, or above one that is low on the screen. Not all our browsers have CSS anchors. */
function placeBeside(id: string, edge: Edge, { style }: HTMLElement): void {
  const button = document.getElementById(id)?.getBoundingClientRect();
  if (!button) return;
  const isLow = button.top > innerHeight / 2;
  style.top = isLow ? "auto" : `${button.bottom + GAP_PX}px`;
  style.bottom = isLow ? `${innerHeight - button.top + GAP_PX}px` : "auto";
  if ((edge === "start") === (document.dir === "rtl")) style.right = `${innerWidth - button.right}px`;
  else style.left = `${button.left}px`;
  style[edge === "start" ? "marginInlineEnd" : "marginInlineStart"] = `${2 * GAP_PX}px`;
}
