import { vi } from "vitest";
import type { Message } from "../../static/src/server/types.ts";
import { Store } from "../../static/src/store/store.ts";
import type { Tree } from "../../static/src/store/tree.ts";
import type { FakeServer } from "./fake-server.ts";

/** A store wired to a fake server. It needs fake timers. */
export class Tab {
  readonly store: Store;

  constructor(
    private readonly server: FakeServer,
    readonly storage = memoryStorage(),
  ) {
    this.store = new Store({
      api: server.api,
      send: (command) => server.receive(command),
      storage: () => storage,
      user: "1",
      models: server.models,
      limits: { message_bytes: 2 ** 20, file_bytes: 2 ** 20, files_per_message: 3 },
    });
  }

  async open(conversation: string | null): Promise<this> {
    this.server.hangUp();
    this.store.open(conversation);
    this.store.connected();
    await answers();
    return this;
  }

  /** Delivers all that is on the wire, in order, and all that this causes. */
  async catchUp(): Promise<void> {
    await answers();
    for (let next = this.server.wire.shift(); next; next = this.server.wire.shift()) {
      this.store.hear(next);
      await answers();
    }
  }

  async stepTo(version: string): Promise<void> {
    await this.store.branches.moveTo(this.store.tree.value as Tree, version);
  }

  /** For each message on screen, how many versions it has. */
  get versions(): number[] {
    return this.messages.map((message) => this.store.tree.value?.versionsOf(message).length ?? 0);
  }

  get messages(): Message[] {
    return this.store.branch.value.map((node) => node.message.value);
  }

  /** What a person would read, from top to bottom. */
  get texts(): string[] {
    return [...this.messages.map(textOf), ...this.store.unsent.value.map(({ text }) => text)];
  }
}

export function textOf({ parts }: Message): string {
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}

/** Lets every request that is not being held get its answer. */
export async function answers(): Promise<void> {
  await vi.advanceTimersByTimeAsync(0);
}

export function memoryStorage(): Storage {
  const storage = Object.create({
    setItem: (key: string, value: string) => Object.assign(storage, { [key]: value }),
    removeItem: (key: string) => delete storage[key],
  });
  return storage;
}
