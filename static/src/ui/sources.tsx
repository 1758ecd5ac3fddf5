import type { Part } from "../fold/types.ts";
import { t } from "../i18n.ts";

export function Sources({ parts }: { parts: readonly Part[] }) {
  const sources = parts.filter((part) => part.type === "source-url" || part.type === "source-document");
  if (sources.length === 0) return null;
  return (
    <ol class="sources" aria-label={t("Sources")}>
      {sources.map((source) => (
        <li key={source.sourceId} dir="auto">
          {source.type === "source-url" ? <WebPage {...source} /> : source.title || t("Untitled document")}
        </li>
      ))}
    </ol>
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
