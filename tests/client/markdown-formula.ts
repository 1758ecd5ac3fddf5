// Takes the typesetter's place, so that a test can read what was taken for a formula.
import { h } from "preact";

export function Maths({ tex, display }: { tex: string; display: boolean }) {
  return h(display ? "display" : "inline", null, tex.trim());
}
