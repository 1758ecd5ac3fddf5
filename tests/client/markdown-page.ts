import { h } from "preact";
import { render } from "preact-render-to-string";
import { Markdown } from "../../static/src/markdown/markdown.tsx";

export function html(text: string, growing = false): string {
  return render(h(Markdown, { text, growing }))
    .replace(/^<div class="markdown">|<\/div>$| (?:dir|class|title|target|rel|tabindex)="[^"]*"/gi, "")
    .replace(/<svg.*?<\/svg>/g, "");
}

export function unescaped(markup: string): string {
  return markup.replaceAll("&lt;", "<").replaceAll("&quot;", '"').replaceAll("&amp;", "&");
}

export const shown = (text: string, growing = false) =>
  unescaped(html(text, growing)).replace(/^<p>|<\/p>$/g, "");
