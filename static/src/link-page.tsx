// A read-only link's page comes with its replies as plain text. This renders their Markdown.
import { render } from "preact";
import { setCatalogue } from "./i18n.ts";
import { Markdown } from "./markdown/markdown.tsx";

setCatalogue(JSON.parse(document.getElementById("catalogue")?.textContent ?? ""));

for (const reply of document.querySelectorAll(".reply")) {
  const text = reply.textContent ?? "";
  reply.replaceChildren();
  render(<Markdown text={text} growing={false} />, reply);
}
