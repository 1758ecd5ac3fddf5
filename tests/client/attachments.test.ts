import { beforeEach, expect, test } from "vitest";
import { RequestError } from "../../static/src/server/errors.ts";
import { filesOf } from "../../static/src/store/files.ts";
import type { Store } from "../../static/src/store/store.ts";
import { type FakeServer, reliable, startServer, unreachable } from "./fake-server.ts";
import { answers, Tab } from "./tab.ts";

let server: FakeServer;
let tab: Tab;
let store: Store;

beforeEach(async () => {
  server = startServer();
  tab = await new Tab(server).open("c");
  store = tab.store;
});

async function attach(conversation: string | null, ...names: string[]): Promise<void> {
  store.drafts.attach(
    conversation,
    names.map((name) => new File(["bytes"], name)),
  );
  await answers();
}

async function send(conversation: string): Promise<void> {
  const { text, files } = store.drafts.take(conversation);
  store.outbox.add(conversation, text, { files });
  await answers();
}

function attached(conversation: string | null, { drafts } = store): string[] {
  return drafts.get(conversation).files.map(({ name }) => name);
}

function problems(): (string | undefined)[] {
  return store.drafts.uploads.of("c").map(({ problem }) => problem?.message);
}

/** Holds the next requests' answers until the result is called. */
function hold(): () => Promise<void> {
  const held: (() => void)[] = [];
  server.network = (serve) => new Promise((resolve) => held.push(() => resolve(serve())));
  return () => {
    for (const release of held) release();
    return answers();
  };
}

test("files survive a reload with the draft, and are sent in order", async () => {
  await attach("c", "b.txt", "a.txt");

  store = (await new Tab(server, tab.storage).open("c")).store;
  await send("c");

  expect(filesOf(server.message("m0").parts).map(({ id }) => id)).toEqual(["b.txt", "a.txt"]);
  expect(Object.keys(tab.storage)).toEqual([]);
});

test("a file past a limit is refused without a request, and the others are attached", async () => {
  store.drafts.attach("c", [new File([new Uint8Array(2 ** 20 + 1)], "big")]);
  await attach("c", "1", "2", "3", "4");

  expect(problems()).toEqual(["A file can be at most 1 MiB.", "A message can have at most 3 files."]);
  expect([...server.attachments.keys()]).toEqual(["1", "2", "3"]);
});

test("an upload that fails leaves the draft as it is, and can be tried again", async () => {
  store.drafts.change("c", { text: "See this" });
  server.network = unreachable;
  await attach("c", "a.txt");
  expect(problems()).toEqual(["The server cannot be reached."]);

  server.network = reliable;
  for (const upload of store.drafts.uploads.of("c")) store.drafts.retry(upload);
  await answers();

  expect([store.drafts.get("c").text, attached("c"), problems()]).toEqual(["See this", ["a.txt"], []]);
});

test("a refused message brings its files back to the composer", async () => {
  await attach("c", "a.txt");
  server.network = () => Promise.reject(new RequestError("Too long.", 400));
  await send("c");
  server.network = reliable;
  await attach("c", "b.txt");

  for (const unsent of store.unsent.value) store.takeBack(unsent);

  expect(attached("c")).toEqual(["a.txt", "b.txt"]);
});

test("a removed file is deleted from the server, unless a stored message has it", async () => {
  await attach("c", "sent.txt");
  await send("c");
  store.edits.begin("c", server.message("m0"), { text: "", files: filesOf(server.message("m0").parts) });
  store.edits.drafts.attach("c", [new File(["bytes"], "new.txt")]);
  await answers();
  expect([...server.attachments.keys()]).toEqual(["sent.txt", "new.txt"]);

  store.edits.cancel("c");
  await answers();

  expect([...server.attachments.keys()]).toEqual(["sent.txt"]);
});

test("an upload follows the new chat into the conversation that it becomes", async () => {
  store.open(null);
  const release = hold();
  await attach(null, "slow.txt");
  expect(store.drafts.uploads.of(null)).toMatchObject([{ fraction: 0.5 }]);
  server.network = reliable;
  store.outbox.add(null, "hello");
  await answers();

  await release();

  expect([attached(null), attached(store.tree.value?.id ?? null)]).toEqual([[], ["slow.txt"]]);
});

test("signing out leaves no file's name behind, even if an upload then arrives", async () => {
  await attach("c", "a.txt");
  const release = hold();
  await attach("c", "slow.txt");

  store.clearStorage();
  await release();

  expect(Object.keys(tab.storage)).toEqual([]);
});

test("a temporary chat's files are never kept in the browser", async () => {
  store.open(null);
  await attach(null, "before.txt");
  store.startsTemporary.value = true;
  expect(Object.keys(tab.storage)).toEqual([]);

  await attach(null, "after.txt");

  expect([attached(null), Object.keys(tab.storage)]).toEqual([["before.txt", "after.txt"], []]);
});

test("a reply's file has the name that its frame carries", () => {
  const providerMetadata = { steadychat: { filename: "sums.txt" } };

  const [file] = filesOf([{ type: "file", url: "/files/1/", mediaType: "text/plain", providerMetadata }]);

  expect(file?.name).toBe("sums.txt");
});
