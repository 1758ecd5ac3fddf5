import { Paperclip } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Hit } from "../server/search.ts";
import type { Hits } from "../store/hits.ts";
import { focusOnceShown } from "../ui/focus.ts";
import { Link } from "../ui/link.tsx";
import { marked } from "../ui/router.ts";
import { attempt } from "../ui/trouble.tsx";

export function HitList({ conversation, found }: { conversation: string; found: Hits }) {
  const { hits, hasMore } = found.shown.value;
  if (hits.length === 0) return null;

  /** The button may go away, so the focus moves on to the first of the new hits. */
  async function showMore() {
    await found.loadMore();
    const next = found.shown.value.hits[hits.length];
    focusOnceShown(`hit-${next?.message}`);
  }

  return (
    <div class="hits">
      {hits.map((hit) => (
        <HitLink key={hit.message} conversation={conversation} hit={hit} />
      ))}
      {hasMore && (
        <button type="button" class="row more" onClick={() => attempt(showMore())}>
          {t("More in this conversation")}
        </button>
      )}
    </div>
  );
}

function HitLink({ conversation, hit }: { conversation: string; hit: Hit }) {
  const pieces = piecesOf(hit);
  return (
    <Link
      id={`hit-${hit.message}`}
      class="row"
      conversation={conversation}
      mark={{ message: hit.message, words: pieces.filter((_, index) => index % 2) }}
      aria-current={marked.value?.message === hit.message ? "location" : undefined}
    >
      <span dir="auto">
        {hit.file && (
          <bdi class="found-file">
            <Paperclip />
            {hit.file.name}
          </bdi>
        )}
        {pieces.map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece))}
      </span>
    </Link>
  );
}

/** Every second one is a match. */
function piecesOf({ snippet, matches }: Hit): string[] {
  const characters = [...snippet];
  const cuts = [0, ...matches.flat()];
  return cuts.map((start, index) => characters.slice(start, cuts[index + 1]).join(""));
}
