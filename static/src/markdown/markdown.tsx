import { useMemo } from "preact/hooks";
import { renderBlocks } from "./block.tsx";
import { Blocks } from "./blocks.ts";
import { LinksContext } from "./inline.tsx";

export function Markdown({ text, growing }: { text: string; growing: boolean }) {
  const blocks = useMemo(() => new Blocks(), []);
  return useMemo(() => {
    const children = renderBlocks(blocks.read(text, growing), growing);
    return (
      <div class="markdown">
        <LinksContext value={blocks.links}>{children}</LinksContext>
      </div>
    );
  }, [blocks, text, growing]);
}
