import type { Token } from "marked";
import { useMemo } from "preact/hooks";
import { Blocks } from "./blocks.ts";
import { renderToken } from "./tokens.tsx";

export function Markdown({ text, growing }: { text: string; growing: boolean }) {
  const blocks = useMemo(() => new Blocks(), []);
  const tokens = useMemo(() => blocks.read(text, growing), [blocks, text, growing]);
  return (
    <div class="markdown">
      {tokens.map((token, index) => (
        <Block key={index} token={token} />
      ))}
    </div>
  );
}

function Block({ token }: { token: Token }) {
  return useMemo(() => <>{renderToken(token)}</>, [token]);
}
