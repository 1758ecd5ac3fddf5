import { beforeEach, expect, test, vi } from "vitest";
import { RequestError } from "../../static/src/server/errors.ts";
import { type FakeServer, reliable, startServer, unreachable } from "./fake-server.ts";
import { answers, Tab } from "./tab.ts";

let server: FakeServer;
let tab: Tab;

beforeEach(async () => {
  server = startServer();
  tab = await new Tab(server).open("c");
});

test("a message written offline keeps its model across a later pick and a reload", async () => {
  server.network = unreachable;
  tab.store.models.pick("c", "big");
  tab.store.outbox.add("c", "hello");
  tab.store.models.pick("c", "small");
  await answers();

  server.network = reliable;
  const reloaded = await new Tab(server, tab.storage).open("c");

  expect([server.conversations.get("c")?.model_key, reloaded.store.model.value?.key]).toEqual([
    "big",
    "small",
  ]);
});

test("a sent pick gives way to one made on another device", async () => {
  tab.store.models.pick("c", "big");
  tab.store.outbox.add("c", "hello");
  await tab.catchUp();
  expect(tab.store.model.value?.key).toBe("big");

  await server.api.send("c", { id: "theirs", text: "hello", model: "small" });
  await tab.catchUp();

  expect(tab.store.model.value?.key).toBe("small");
});

test("a message names the model that was shown, even if the default changes before it goes out", async () => {
  server.network = unreachable;
  tab.store.outbox.add("c", "hello");
  await answers();
  server.models = server.models.toReversed();
  server.network = reliable;

  tab.store.connected();
  await tab.catchUp();

  expect([server.conversations.get("c")?.model_key, tab.store.model.value?.key]).toEqual(["small", "small"]);
});

test("a draft for the default model does not move to the next default", async () => {
  tab.store.drafts.change("c", { text: "hel" });
  server.models = server.models.filter(({ key }) => key !== "small");

  tab.store.hear({ type: "event", event: "models.changed" });
  await answers();

  expect(tab.store.models.isWithdrawnIn("c")).toBe(true);
});

test("a model that is withdrawn is not replaced by the default", async () => {
  tab.store.models.pick("c", "big");
  server.models = server.models.filter(({ key }) => key !== "big");

  tab.store.hear({ type: "event", event: "models.changed" });
  await answers();

  expect([tab.store.model.value, tab.store.models.isWithdrawnIn("c")]).toEqual([undefined, true]);
});

test("a message over budget is kept, and does not go out by itself when the budget resets", async () => {
  server.network = () => Promise.reject(new RequestError("Used up.", 429, 60_000, "over_budget"));
  tab.store.outbox.add("c", "hello");
  server.network = reliable;

  await vi.advanceTimersByTimeAsync(120_000);
  tab.store.connected();
  await answers();

  expect([server.messages, tab.texts]).toEqual([[], ["hello"]]);
});
