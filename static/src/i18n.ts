type Values = Record<string, string | number>;

export interface Catalogue {
  /** By the English text. A plural has a list of forms. */
  strings: Record<string, string | string[]>;
  /** Which form each count below 200 takes. */
  plural_forms: number[];
}

let catalogue: Catalogue = { strings: {}, plural_forms: [] };

export function setCatalogue(translations: Catalogue): void {
  catalogue = translations;
}

/** Every string that a person reads passes through here, so that a catalogue can translate it. */
export function t(text: string, values: Values = {}): string {
  return fill(formsOf(text)[0] || text, values);
}

/** Chooses the wording that fits `count`, which fills `{count}`. */
export function plural(one: string, many: string, count: number): string {
  const form = catalogue.plural_forms[count < 100 ? count : 100 + (count % 100)] ?? 0;
  return fill(formsOf(one)[form] || (count === 1 ? one : many), { count });
}

function formsOf(text: string): string[] {
  return [catalogue.strings[text] ?? []].flat();
}

function fill(text: string, values: Values): string {
  return text.replace(/\{(\w+)\}/g, (placeholder, name: string) => String(values[name] ?? placeholder));
}
