import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { isFinished, type Message } from "../../static/src/server/types.ts";
import { FakeServer, losesAnswers, reliable, unreachable } from "./fake-server.ts";
import { runs } from "./runs.ts";
import { answers, Tab, textOf } from "./tab.ts";

/** A tab and a server with a bad network between them. Each step's `pick` chooses what it acts on. */
class Scenario {
  readonly server = new FakeServer();
  readonly tab = new Tab(this.server);
  readonly written: string[] = [];
  private readonly heldAnswers: (() => void)[] = [];
  private readonly seen = new Map<string, Message>();
  private words = 0;

  readonly steps = {
    write: () => {
      this.written.push(`mine${this.words++}`);
      this.tab.store.outbox.add("c", this.written.at(-1) as string);
    },
    writeElsewhere: () => this.server.ask("c", `theirs${this.words++}`),
    say: (pick: number) => {
      const reply = choose(this.unfinished, pick);
      if (reply) this.server.say(reply.id, `${this.words++} `, `${this.words++} `);
    },
    end: (pick: number) => {
      const reply = choose(this.unfinished, pick);
      if (reply) this.server.end(reply.id, pick % 2 ? "complete" : "canceled");
    },
    deliverInOrder: () => this.hear(this.server.wire.splice(0, 3)),
    deliverOutOfOrder: (pick: number) => this.hear(take(this.server.wire, pick)),
    duplicate: (pick: number) => this.server.wire.push(...this.server.wire.slice(pick % 4, (pick % 4) + 2)),
    // A loss at the very end of a stream shows no gap. Only a cut connection causes one, and that is a step too.
    loseFrames: (pick: number) => {
      const lost = choose(this.server.wire, pick);
      if (lost?.type === "frames") take(this.server.wire, pick);
    },
    refuseJoin: (pick: number) => {
      const code = choose(["gone", "bad_cursor", "unavailable", "too_many"], pick) as string;
      this.hear([{ type: "error", stream: choose(this.unfinished, pick)?.id ?? null, code }]);
    },
    reconnect: () => {
      this.server.hangUp();
      this.tab.store.disconnected();
      this.tab.store.connected();
    },
    changeNetwork: (pick: number) => {
      this.server.network =
        choose([reliable, unreachable, losesAnswers, this.delays, this.delays], pick) ?? reliable;
    },
    releaseAnswer: (pick: number) => take(this.heldAnswers, pick)[0]?.(),
    wait: (pick: number) => vi.advanceTimersByTimeAsync(pick * 20),
  };

  /** What was shown is never taken back, and is always the start of what the server has. */
  checkScreen(): void {
    for (const message of this.tab.messages) {
      const before = this.seen.get(message.id) ?? message;
      const truth = this.server.message(message.id);
      expect(textOf(message).startsWith(textOf(before))).toBe(true);
      expect(textOf(truth).startsWith(textOf(message))).toBe(true);
      if (isFinished(before) || isFinished(message)) expect(summary(message)).toEqual(summary(truth));
      this.seen.set(message.id, message);
    }
    const questions = this.tab.texts.filter((text) => /^[a-z]/.test(text));
    expect(questions).toEqual([...new Set(questions)]);
  }

  /** The faults stop and every reply ends. The tab is not told: it has to notice what it missed. */
  async heal(): Promise<void> {
    this.server.network = reliable;
    for (const release of this.heldAnswers.splice(0)) release();
    await answers();
    for (let round = 0; round < 50 && !this.isAtRest; round++) {
      for (const reply of this.unfinished) this.server.end(reply.id);
      await this.tab.catchUp();
      await vi.runOnlyPendingTimersAsync();
    }
    expect(this.isAtRest).toBe(true);
    while (this.tab.store.tree.value?.hasEarlier) await this.tab.store.tree.value.loadEarlier();
  }

  private get isAtRest(): boolean {
    return this.unfinished.length + this.server.wire.length + vi.getTimerCount() === 0;
  }

  private get unfinished(): Message[] {
    return this.server.messages.filter((message) => !isFinished(message));
  }

  private hear(deliveries: FakeServer["wire"]): void {
    for (const delivery of deliveries) this.tab.store.hear(delivery);
  }

  private readonly delays = async <Result>(serve: () => Result): Promise<Result> => {
    const answer = serve();
    await new Promise<void>((release) => this.heldAnswers.push(release));
    return answer;
  };
}

function choose<Item>(items: Item[], pick: number): Item | undefined {
  return items[pick % items.length];
}

function take<Item>(items: Item[], pick: number): Item[] {
  return items.splice(pick % items.length, 1);
}

function summary(message: Message) {
  return { id: message.id, status: message.status, text: textOf(message) };
}

const names = Object.keys(new Scenario().steps) as (keyof Scenario["steps"])[];
const step = fc.tuple(
  fc.constantFrom(...names, "say", "say", "deliverInOrder", "deliverInOrder"),
  fc.nat(100),
);

beforeEach(() => {
  vi.useFakeTimers();
  vi.spyOn(Math, "random").mockReturnValue(0.5);
  return () => vi.useRealTimers();
});

test("duplicated, missing, delayed and reordered delivery never shows wrong text, and heals", async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 120, size: "max" }), async (steps) => {
    vi.clearAllTimers();
    const scenario = new Scenario();
    const { server, tab } = scenario;
    server.startConversation("c");
    await tab.open("c");

    for (const [name, pick] of steps) {
      await scenario.steps[name](pick);
      await answers();
      scenario.checkScreen();
    }
    await scenario.heal();

    scenario.checkScreen();
    expect(tab.messages.map(summary)).toEqual(server.messages.map(summary));
    expect(tab.texts.filter((text) => text.startsWith("mine"))).toEqual(scenario.written);
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? runs(400)),
  });
}, 600_000);
