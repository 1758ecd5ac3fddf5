/** Values that outlive a reload, under one prefix. Where storage is full or forbidden, they just don't. */
export class Shelf<Value> {
  constructor(
    private readonly prefix: string,
    private readonly storage: () => Storage,
  ) {}

  read(): Map<string, Value> {
    try {
      const ours = Object.entries(this.storage()).filter(([key]) => key.startsWith(this.prefix));
      return new Map(ours.map(([key, json]) => [key.slice(this.prefix.length), JSON.parse(json)]));
    } catch {
      return new Map();
    }
  }

  /**
   * Each value has a key of its own, so that tabs do not overwrite each other's. `null` removes it.
   * Tells whether it worked. If not, the caller still has the value in memory.
   */
  write(key: string, value: Value | null): boolean {
    try {
      if (value === null) this.storage().removeItem(this.prefix + key);
      else this.storage().setItem(this.prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  clear(): void {
    for (const key of this.read().keys()) this.write(key, null);
  }
}
