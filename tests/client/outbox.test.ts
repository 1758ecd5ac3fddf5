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
