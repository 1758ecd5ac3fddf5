import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { MathsToken } from "./maths-syntax.ts";
import { onNeed } from "./on-need.ts";

const getTypesetter = onNeed(() => import("./typeset.ts"));

/** Blank while the typesetter loads. What cannot be typeset stays as it was written. */
export function Maths({ raw, tex, display }: MathsToken) {
  const typesetter = getTypesetter();
  const formula = useMemo(
    () => (typeof typesetter === "string" ? null : typesetter.typeset(tex, display)),
    [typesetter, tex, display],
  );
  if (formula) return <Formula formula={formula} display={display} />;
  return typesetter === "loading" ? null : (
    <span class={`tex ${display ? "display" : ""}`}>{raw.trim()}</span>
  );
}

function Formula({ formula, display }: { formula: Node; display: boolean }) {
  const holder = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => holder.current?.replaceChildren(formula), [formula]);
  // A wide formula has to scroll by keyboard too.
  const layout = display ? { class: "maths display", tabIndex: 0 } : { class: "maths" };
  return <span ref={holder} dir="ltr" {...layout} />;
}
