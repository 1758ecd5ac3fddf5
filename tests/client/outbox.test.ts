import { beforeEach, expect, test, vi } from "vitest";
import { RequestError } from "../../static/src/server/errors.ts";
import { type FakeServer, losesAnswers, reliable, startServer, unreachable } from "./fake-server.ts";
import { answers, Tab, textOf } from "./tab.ts";

let server: FakeServer;
let tab: Tab;

beforeEach(async () => {
  server = startServer();
  tab = await new Tab(server).open("c");
});

function stored(): string[] {
  return server.messages.filter(({ role }) => role === "user").map(textOf);
}

test("messages written while the server is unreachable are kept, then sent in order", async () => {
  server.network = unreachable;
  tab.store.outbox.add("c", "first");
  tab.store.outbox.add("c", "second");
  await vi.advanceTimersByTimeAsync(60_000);
  expect(tab.texts).toEqual(["first", "second"]);

  server.network = reliable;
  tab.store.connected();
  await answers();

  expect(stored()).toEqual(["first", "second"]);
  expect(tab.texts).toEqual(["first", "", "second", ""]);
});

test("a message whose confirmation is lost is stored once and shown once", async () => {
  server.network = losesAnswers;
  tab.store.outbox.add("c", "hello");
  await tab.catchUp();
  expect(tab.texts).toEqual(["hello", ""]);

  server.network = reliable;
  await vi.runOnlyPendingTimersAsync();

  expect(stored()).toEqual(["hello"]);
  expect(tab.store.outbox.of("c")).toEqual([]);
});

test("messages written offline in a new chat make one conversation, which opens", async () => {
  tab.store.open(null);
  server.network = losesAnswers;
  tab.store.outbox.add(null, "first");
  tab.store.outbox.add(null, "second");
  await answers();

  server.network = reliable;
  await vi.runOnlyPendingTimersAsync();

  expect(server.conversations.size).toBe(2);
  expect(tab.texts).toEqual(["first", "", "second", ""]);
});

test("an unsent message and a draft survive a reload", async () => {
  server.network = unreachable;
  tab.store.outbox.add("c", "hello");
  tab.store.drafts.change("c", { text: "half a" });
  await answers();

  server.network = reliable;
  const reloaded = await new Tab(server, tab.storage).open("c");

  expect(stored()).toEqual(["hello"]);
  expect(reloaded.store.drafts.get("c").text).toBe("half a");
});

test("signing out leaves nothing in storage, even if a send then fails", async () => {
  server.network = unreachable;
  tab.store.outbox.add("c", "hello");
  tab.store.drafts.change("c", { text: "half a" });

  tab.store.clearStorage();
  await answers();

  expect(Object.keys(tab.storage)).toEqual([]);
});

test("a busy server is not asked again before its Retry-After", async () => {
  server.network = () => Promise.reject(new RequestError("Too many replies.", 429, 30_000));
  tab.store.outbox.add("c", "hello");
  await answers();
  server.network = reliable;

  await vi.advanceTimersByTimeAsync(29_000);
  expect(stored()).toEqual([]);
  await vi.advanceTimersByTimeAsync(1_000);
  expect(stored()).toEqual(["hello"]);
});

test("a refused message holds up no other, and can be taken back to the composer", async () => {
  server.network = () => Promise.reject(new RequestError("Too long.", 400));
  tab.store.outbox.add("c", "refused");
  server.network = reliable;
  tab.store.outbox.add("c", "fine");
  await vi.advanceTimersByTimeAsync(60_000);

  for (const unsent of tab.store.unsent.value) tab.store.takeBack(unsent);

  expect(stored()).toEqual(["fine"]);
  expect([tab.texts, tab.store.drafts.get("c").text]).toEqual([["fine", ""], "refused"]);
});

const overBudget = () => Promise.reject(new RequestError("Over budget.", 429, 1000, "over_budget"));

function problems({ store }: Tab) {
  return store.unsent.value.map(({ problem }) => problem?.temporary === false && problem.message);
}

test.each([
  new RequestError("Over budget.", 429, 1000, "over_budget"),
  new RequestError("Try tomorrow.", 429, 86_400_000),
  new RequestError("Too long.", 400),
])("a message refused with $message is not sent by time, a reconnect or a reload", async (refusal) => {
  server.network = () => Promise.reject(refusal);
  tab.store.outbox.add("c", "hello");
  await answers();

  server.network = reliable;
  tab.store.connected();
  const reloaded = await new Tab(server, tab.storage).open("c");
  await vi.runAllTimersAsync();

  expect([stored(), problems(reloaded)]).toEqual([[], [refusal.message]]);
});

test.each([
  ["stays there", () => {}, ["Over budget."]],
  ["is taken back", () => tab.store.unsent.value.map((unsent) => tab.store.takeBack(unsent)), []],
])("a second tab does not send a message that the first had refused, and that %s", async (_, act, left) => {
  server.network = unreachable;
  tab.store.outbox.add("c", "hello");
  const second = await new Tab(server, tab.storage).open("c");
  server.network = overBudget;
  tab.store.outbox.flush();
  await answers();
  act();

  server.network = reliable;
  await vi.runAllTimersAsync();

  expect([stored(), problems(second)]).toEqual([[], left]);
});

test("a refused first message is not sent when the next one creates the chat", async () => {
  tab.store.open(null);
  server.network = overBudget;
  tab.store.outbox.add(null, "refused");
  await answers();
  server.network = reliable;
  tab.store.outbox.add(null, "fine");
  await answers();

  await new Tab(server, tab.storage).open("c");

  expect(stored()).toEqual(["fine"]);
});

test("a refusal that does not fit in storage leaves no copy there to be sent", async () => {
  server.network = overBudget;
  tab.store.outbox.add("c", "hello");
  vi.spyOn(Object.getPrototypeOf(tab.storage), "setItem").mockImplementation(() => {
    throw new Error("Storage is full.");
  });
  await answers();
  tab.store.outbox.catchUp();

  expect([Object.keys(tab.storage), problems(tab)]).toEqual([[], ["Over budget."]]);
});

test("a message that release 0.1.0 left in storage is shown, and not sent", async () => {
  const old = { id: "x", conversation: "c", text: "hello", files: [], order: 1, temporary: false };
  tab.storage.setItem("steadychat:1:unsent:x", JSON.stringify(old));

  const upgraded = await new Tab(server, tab.storage).open("c");

  expect([stored(), upgraded.texts]).toEqual([[], ["hello"]]);
});

test("messages written offline go below what was on screen, wherever another device has stepped", async () => {
  server.exchange("c", "a");
  await tab.catchUp();
  server.network = unreachable;
  tab.store.outbox.add("c", "first");
  tab.store.outbox.add("c", "second");
  await answers();
  server.ask("c", "edited", null, { parent: null });

  server.network = reliable;
  const reloaded = await new Tab(server, tab.storage).open("c");
  await reloaded.store.tree.value?.loadEarlier();

  expect(reloaded.texts).toEqual(["a", "A", "first", "", "second", ""]);
});
