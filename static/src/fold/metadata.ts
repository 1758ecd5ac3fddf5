import { MAX_DEPTH } from "./partial-json.ts";
import { isObject } from "./shapes.ts";
import type { Fields } from "./types.ts";

const EMPTY: Fields = Object.freeze({});

/** A message's metadata, merged deeply. It reads as the same object until a value changes. */
export class Metadata {
  private readonly merged: Fields = {};
  private snapshot: Fields | undefined = EMPTY;

  merge(patch: Fields): void {
    if (mergeInto(this.merged, patch)) this.snapshot = undefined;
  }

  read(): Fields {
    if (!this.snapshot) {
      this.snapshot = {};
      mergeInto(this.snapshot, this.merged);
    }
    return this.snapshot;
  }
}

/** Copies the patch's objects, which past MAX_DEPTH replace instead. Tells whether `target` changed. */
function mergeInto(target: Fields, patch: Fields, depth = 0): boolean {
  let changed = false;
  for (const [key, value] of Object.entries(patch)) {
    const before = Object.hasOwn(target, key) ? target[key] : undefined;
    let after = value;
    if (isObject(value) && depth < MAX_DEPTH) {
      const inner = isObject(before) ? before : {};
      changed = mergeInto(inner, value, depth + 1) || changed;
      after = inner;
    }
    changed ||= after !== before;
    // Defined, not assigned, so that "__proto__" is a key like any other.
    Object.defineProperty(target, key, {
      value: after,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  return changed;
}
