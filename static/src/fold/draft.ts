import type { Fields, Part } from "./types.ts";

/** A part under construction. It reads as the same object until one of its fields changes. */
export class Draft {
  private part: Part | undefined;

  /** A field may be a function that gives its value on reading. An undefined field is left out. */
  constructor(readonly fields: Fields) {}

  set(changes: Fields): void {
    for (const name in changes) {
      if (this.fields[name] === changes[name]) continue;
      this.fields[name] = changes[name];
      this.part = undefined;
    }
  }

  read(): Part {
    this.part ??= this.snapshot();
    return this.part;
  }

  private snapshot(): Part {
    for (const [name, value] of Object.entries(this.fields)) {
      if (typeof value === "function") this.fields[name] = value();
    }
    return Object.fromEntries(Object.entries(this.fields).filter(([, value]) => value !== undefined)) as Part;
  }
}
