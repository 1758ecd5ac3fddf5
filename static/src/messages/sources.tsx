import type { Part } from "../fold/types.ts";
import { t } from "../i18n.ts";
import { isOutOfReach } from "../store/references.ts";
import { Link } from "../ui/link.tsx";

type Source = Extract<Part, { sourceId: string }>;

const OUR_OWN = /^\/c\/([\da-f-]+)\/(?:\?message=([\da-f-]+))?$/;

export function Sources({ parts }: { parts: readonly Part[] }) {
  const cited = parts.filter((part) => part.type === "source-url" || part.type === "source-document");
  // Several calls may cite one place.
  const sources = new Map(cited.map((one) => [one.type === "source-url" ? one.url : one.sourceId, one]));
  if (sources.size === 0) return null;
  return (
    <ol class="sources" aria-label={t("Sources")}>
      {[...sources].map(([key, source]) => (
        <li key={key} dir="auto">
          <Cited source={source} />
        </li>
      ))}
    </ol>
  );
}

function Cited({ source }: { source: Source }) {
  if (source.type === "source-document") return <>{source.title || t("Untitled document")}</>;
  const [, conversation, message] = source.url.match(OUR_OWN) ?? [];
  if (isOutOfReach(source)) return <>{source.title}</>;
  if (!conversation) return <WebPage {...source} />;
  return (
    <Link conversation={conversation} mark={message ? { message } : undefined}>
      {source.title || t("An earlier conversation")}
    </Link>
  );
}

/** The host is shown too, since a title can claim to be anything. */
function WebPage({ url, title }: { url: string; title?: string }) {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return <>{title || url}</>;
  return (
    <>
      <a href={url} title={url} target="_blank" rel="noopener noreferrer nofollow">
        {title || url}
      </a>
      {title && <bdi>{` · ${new URL(url).host}`}</bdi>}
    </>
  );
}
