import { Ellipsis, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { IconButton } from "./icon-button.tsx";

const GAP_PX = 4;

interface Props {
  /** The id of its button. */
  id: string;
  label: string;
  children: ComponentChildren;
}

export function Menu({ id, label, children }: Props) {
  return (
    <>
      <IconButton id={id} icon={Ellipsis} label={label} popovertarget={`${id}-menu`} />
      <div
        id={`${id}-menu`}
        class="menu"
        popover="auto"
        data-opener={id}
        onBeforeToggle={(event) => placeBeside(id, event.currentTarget)}
      >
        {children}
      </div>
    </>
  );
}

export function MenuItem({ icon: Icon, label, run }: { icon: LucideIcon; label: string; run(): void }) {
  function choose(event: { currentTarget: HTMLElement }) {
    event.currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
    run();
  }
  return (
    <button type="button" class="row" onClick={choose}>
      <Icon />
      {label}
    </button>
  );
}

/** Below the button, or above one that is low on the screen. Not all our browsers have CSS anchors. */
function placeBeside(id: string, { style }: HTMLElement): void {
  const button = document.getElementById(id)?.getBoundingClientRect();
  if (!button) return;
  const isLow = button.top > innerHeight / 2;
  style.top = isLow ? "auto" : `${button.bottom + GAP_PX}px`;
  style.bottom = isLow ? `${innerHeight - button.top + GAP_PX}px` : "auto";
  style.insetInlineEnd = `${document.dir === "rtl" ? button.left : innerWidth - button.right}px`;
}
