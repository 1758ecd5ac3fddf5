import { t } from "../i18n.ts";
import { isNotFound } from "../server/errors.ts";
import type { Conversations } from "./conversations.ts";
import type { Tree } from "./tree.ts";

/** Brings a message onto the user's branch and into the tree. They change branches only if they must. */
export async function reveal(
  conversations: Conversations,
  tree: Tree,
  id: string,
  isWanted: () => boolean,
): Promise<void> {
  const [exists, message] = await Promise.all([conversations.refresh(tree.id), find(tree, id)]);
  if (!exists || !isWanted()) return;
  if (message?.conversation !== tree.id) throw new Error(t("That message is no longer here."));
  if (await tree.reach(message)) return;
  const current = await tree.leafBelow(message);
  if (!isWanted()) return;
  await conversations.change(tree.id, { current });
  await tree.reach(message);
}

function find(tree: Tree, id: string) {
  return tree.find(id).catch((error) => {
    if (!isNotFound(error)) throw error;
  });
}
