import { beforeEach, expect, test, vi } from "vitest";
import { RequestError } from "../../static/src/server/errors.ts";
import { type FakeServer, losesAnswers, reliable, startServer, unreachable } from "./fake-server.ts";
import { answers, Tab } from "./tab.ts";

let server: FakeServer;
let tab: Tab;

beforeEach(async () => {
  server = startServer();
  server.exchange("c", ..."ab");
  tab = await new Tab(server).open("c");
});

function edit(message: string, text: string): void {
  tab.store.edits.begin("c", server.message(message), { text, files: [] });
  tab.store.edits.send("c");
}

test.each([
  ["m0", null, ["edited", ""]],
  ["m2", "m1", ["a", "A", "edited", ""]],
])("an edit of %s is a second child of %s", async (original, parent, texts) => {
  edit(original, "edited");
  await tab.catchUp();

  expect(tab.texts).toEqual(texts);
  expect(tab.store.tree.value?.versionsOf({ parent })).toEqual([original, "m4"]);
});

test("an edit made offline shows in place, survives a reload, and its follow-up follows it", async () => {
  server.network = unreachable;
  edit("m0", "edited");
  tab.store.outbox.add("c", "and then");
  await answers();
  expect(tab.texts).toEqual(["edited", "and then"]);

  server.network = reliable;
  const reloaded = await new Tab(server, tab.storage).open("c");

  expect(reloaded.texts).toEqual(["edited", "", "and then", ""]);
});

test("an edit whose confirmation is lost makes one version, and its reply runs on", async () => {
  server.network = losesAnswers;
  edit("m2", "edited");
  await answers();
  server.network = reliable;
  await tab.catchUp();
  await vi.runOnlyPendingTimersAsync();

  expect(tab.texts).toEqual(["a", "A", "edited", ""]);
  expect(server.messages.slice(4).map(({ status }) => status)).toEqual(["complete", "queued"]);
});

test("a refused edit hides nothing, and goes back to its editor", async () => {
  server.network = () => Promise.reject(new RequestError("Too long.", 400));
  edit("m0", "edited");
  await answers();
  expect(tab.texts).toEqual(["a", "A", "b", "B", "edited"]);

  for (const unsent of tab.store.unsent.value) tab.store.takeBack(unsent);

  const { edits, drafts } = tab.store;
  expect([edits.in("c")?.id, edits.drafts.get("c").text, drafts.get("c").text]).toEqual(["m0", "edited", ""]);
});

test("an open edit survives a reload, and goes with its conversation", async () => {
  tab.store.edits.begin("c", server.message("m2"), { text: "half a", files: [] });

  const { store } = await new Tab(server, tab.storage).open("c");
  expect([store.edits.isBusyIn("c"), store.edits.drafts.get("c").text]).toEqual([true, "half a"]);

  await store.deleteConversation("c");
  expect(Object.keys(tab.storage)).toEqual([]);
});

test("an open edit stays while the user steps to another branch, and no other can replace it", async () => {
  const { edits } = tab.store;
  edits.begin("c", server.message("m2"), { text: "half a", files: [] });

  await tab.store.regenerate("m1");
  expect([edits.hiddenIn("c")?.id, edits.isBusyIn("c")]).toEqual(["m2", true]);

  await tab.stepTo("m1");
  expect([edits.hiddenIn("c"), edits.drafts.get("c").text]).toEqual([undefined, "half a"]);
});
