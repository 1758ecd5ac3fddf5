import { useState } from "preact/hooks";
import { t } from "../i18n.ts";
import { type ReadOnlyLink, sharingOf } from "../server/sharing.ts";
import type { Conversation } from "../server/types.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { useConfirmation } from "./confirmation.tsx";
import { useRemote } from "./use-remote.ts";

export function Links({ conversation }: { conversation: Conversation }) {
  const sharing = sharingOf(conversation.id);
  const { value: links, problem, change } = useRemote(conversation, sharing.links);
  const [made, setMade] = useState<{ id: string; url: string }>();
  const end = conversation.current;
  const { share, question } = useConfirmation(
    t("Create it anyway"),
    () => sharing.privateReplies(end),
    change,
  );
  const create = () => share((confirm) => sharing.createLink(end, confirm).then(setMade));
  function revoke(id: string) {
    change(sharing.revokeLink(id).then(() => setMade((shown) => (shown?.id === id ? undefined : shown))));
  }
  return (
    <section class="sharing">
      <h3>{t("Read-only links")}</h3>
      <p>
        {links?.allowed === false
          ? t("An administrator has turned links off. None opens, and none can be made.")
          : t(
              "Anyone with a link can read the text of this branch so far, without signing in. Names, files, the title and later messages stay out.",
            )}
      </p>
      {made && <Address key={made.id} url={made.url} />}
      {!!links?.results.length && (
        <ul aria-label={t("Links")}>
          {links.results.map((link) => (
            <LinkRow key={link.id} link={link} revoke={() => revoke(link.id)} />
          ))}
        </ul>
      )}
      {problem && <p role="alert">{problem}</p>}
      {question}
      {links?.allowed && !question && (
        <button type="button" class="button" onClick={create}>
          {t("Create a link")}
        </button>
      )}
    </section>
  );
}

function Address({ url }: { url: string }) {
  return (
    <>
      <div class="fields">
        <input aria-label={t("Address of the new link")} dir="ltr" readOnly value={url} ref={select} />
        <CopyButton text={url} label={t("Copy link")} />
      </div>
      <p>{t("Copy it now: it is not shown again.")}</p>
    </>
  );
}

function select(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}

function LinkRow({ link, revoke }: { link: ReadOnlyLink; revoke(): void }) {
  const time = new Date(link.created_at).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return (
    <li>
      <span class="truncated">{t("{time}, by {username}", { time, username: link.creator.username })}</span>
      <button type="button" class="text-button" onClick={revoke}>
        {t("Revoke")}
      </button>
    </li>
  );
}
