import type { Tokens } from "marked";
import { type ComponentChild, h } from "preact";
import { useMemo } from "preact/hooks";
import { columnWidths } from "./column-widths.ts";
import { directionOf } from "./direction.ts";
import { GROUP_SIZE, Groups } from "./groups.tsx";
import { Inline } from "./inline.tsx";

type Cells = Tokens.TableCell[];

export function Table({ table: { header, rows, raw }, growing }: { table: Tokens.Table; growing: boolean }) {
  const isLong = rows.length > GROUP_SIZE;
  const layout = isLong && { class: "long", style: columnWidths([header, ...rows.slice(0, GROUP_SIZE)]) };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table has to scroll by keyboard too
    <div class="table-scroller" tabIndex={0} dir={directionOf(raw)}>
      <table {...layout}>
        <thead>{renderRow(header, false, 0)}</thead>
        <Groups
          entries={rows}
          growing={growing ? rows.at(-1) : undefined}
          render={renderRow}
          wrap={renderBody}
        />
      </table>
    </div>
  );
}

function renderBody(rows: ComponentChild) {
  return <tbody>{rows}</tbody>;
}

function renderRow(cells: Cells, growing: boolean, index: number) {
  return <Row cells={cells} growing={growing} setsWidths={index === 0} />;
}

function Row({ cells, growing, setsWidths }: { cells: Cells; growing: boolean; setsWidths: boolean }) {
  const source = cells.map(({ text, align }) => `${align} ${text}`).join("\n");
  return useMemo(() => {
    const last = growing ? cells.findLast(({ text }) => text) : undefined;
    return (
      <tr>
        {cells.map((cell, column) =>
          renderCell(cell, cell === last, setsWidths ? `var(--column-${column})` : undefined),
        )}
      </tr>
    );
  }, [source, growing]);
}

function renderCell({ header, align, text }: Tokens.TableCell, growing: boolean, width?: string) {
  return h(
    header ? "th" : "td",
    { class: align, style: width && { width } },
    <Inline text={text} growing={growing} />,
  );
}
