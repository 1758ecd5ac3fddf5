import type { Tokens } from "marked";
import { h } from "preact";
import { useMemo } from "preact/hooks";
import { Inline } from "./inline.tsx";

const MOST_FITTED_ROWS = 200;

export function Table({ table: { header, rows }, growing }: { table: Tokens.Table; growing: boolean }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table has to scroll by keyboard too
    <div class="table-scroller" tabIndex={0} dir="auto">
      <table class={rows.length > MOST_FITTED_ROWS ? "long" : undefined}>
        <thead>
          <Row cells={header} growing={false} />
        </thead>
        <tbody>
          {rows.map((cells, index) => (
            <Row key={index} cells={cells} growing={growing && index === rows.length - 1} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Row({ cells, growing }: { cells: Tokens.TableCell[]; growing: boolean }) {
  const source = cells.map(({ text, align }) => `${align} ${text}`).join("\n");
  return useMemo(() => {
    const last = growing ? cells.findLast(({ text }) => text) : undefined;
    return <tr>{cells.map((cell) => renderCell(cell, cell === last))}</tr>;
  }, [source, growing]);
}

function renderCell({ header, align, text }: Tokens.TableCell, growing: boolean) {
  return h(header ? "th" : "td", { class: align }, <Inline text={text} growing={growing} />);
}
