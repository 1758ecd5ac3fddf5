import { ChevronRight } from "lucide-preact";
import type { ComponentChildren, Ref } from "preact";
import { useState } from "preact/hooks";

interface Props {
  line: ComponentChildren;
  lineRef?: Ref<HTMLElement>;
  children: ComponentChildren;
}

/** One line that opens. What is inside exists only while it is open, and so costs nothing until then. */
export function Disclosure({ line, lineRef, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="disclosure" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary ref={lineRef}>
        {line}
        <ChevronRight class="chevron" />
      </summary>
      {isOpen && <div class="disclosed">{children}</div>}
    </details>
  );
}
