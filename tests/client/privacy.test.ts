import { beforeEach, expect, test } from "vitest";
import { type FakeServer, reliable, startServer, unreachable } from "./fake-server.ts";
import { answers, Tab } from "./tab.ts";

let server: FakeServer;
let tab: Tab;

beforeEach(async () => {
  server = startServer();
  server.exchange("c", ..."abc");
  tab = await new Tab(server).open("c");
  await tab.store.tree.value?.loadEarlier();
});

function eraseFirstExchange(): void {
  server.messages.splice(0, 2);
  server.message("m2").parent = null;
}

test("after messages.changed nothing old is shown, not even from a late answer", async () => {
  const held: (() => void)[] = [];
  server.network = (serve) => {
    const answer = serve();
    return new Promise((resolve) => held.push(() => resolve(answer)));
  };
  void tab.store.tree.value?.load();
  server.network = reliable;
  server.message("m4").parts = [];

  tab.store.hear({ type: "event", event: "messages.changed", conversation: "c" });
  await answers();
  for (const release of held) release();
  await answers();

  expect(tab.texts).toEqual(["a", "A", "b", "B", "", "C"]);
});

test("after messages.changed nothing is shown if the messages cannot be fetched again", async () => {
  server.network = unreachable;

  tab.store.hear({ type: "event", event: "messages.changed", conversation: "c" });
  await answers();

  expect(tab.texts).toEqual([]);
});

test("a reconnect drops what was erased or withheld meanwhile, on older pages too, with no blank", async () => {
  server.message("m0").parts = [];
  tab.store.connected();
  expect(tab.texts.join("")).toBe("aAbBcC");
  await answers();
  expect(tab.texts.join("")).toBe("AbBcC");

  eraseFirstExchange();
  tab.store.connected();
  await answers();
  expect([tab.texts.join(""), tab.store.tree.value?.has("m1")]).toEqual(["bBcC", false]);
});

test("after a resync, a conversation that was not on screen is not shown from memory", () => {
  tab.store.open(null);
  tab.store.hear({ type: "event", event: "resync" });
  tab.store.open("c");
  expect(tab.texts).toEqual([]);
});

test("a temporary chat is never listed, and leaves neither a draft nor an unsent message behind", async () => {
  const { store } = tab;
  store.open(null);
  store.drafts.change(null, { text: "typed before the choice" });
  store.startsTemporary.value = true;
  server.network = unreachable;
  store.outbox.add(null, "secret");
  await answers();
  expect(Object.keys(tab.storage)).toEqual([]);

  server.network = reliable;
  store.connected();
  await tab.catchUp();

  expect([tab.texts[0], store.temporary.value]).toEqual(["secret", true]);
  expect(Object.keys(tab.storage)).toEqual([]);
  expect(store.conversations.listed.value.map(({ id }) => id)).toEqual(["c"]);
});
