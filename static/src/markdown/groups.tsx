// Many blocks, items or rows are shown in groups, so that script and browser both pass over a finished group whole.
import type { ComponentChild } from "preact";
import { useMemo } from "preact/hooks";

export const GROUP_SIZE = 50;

interface Props<Entry> {
  entries: Entry[];
  /** The one that is still being written. */
  growing?: Entry;
  render(entry: Entry, growing: boolean, placeInGroup: number): ComponentChild;
  wrap?(children: ComponentChild, isFirst: boolean): ComponentChild;
}

export function Groups<Entry>({ entries, ...rest }: Props<Entry>) {
  return Array.from({ length: Math.ceil(entries.length / GROUP_SIZE) }, (_, index) => {
    const start = index * GROUP_SIZE;
    return (
      <Group key={index} entries={entries.slice(start, start + GROUP_SIZE)} isFirst={!index} {...rest} />
    );
  });
}

function Group<Entry>({
  entries,
  growing,
  render,
  wrap = wrapLater,
  isFirst,
}: Props<Entry> & { isFirst: boolean }) {
  return useMemo(() => {
    const children = entries.map((entry, place) => render(entry, entry === growing, place));
    return wrap(children, isFirst);
  }, [growing === entries.at(-1), ...entries]);
}

function wrapLater(children: ComponentChild, isFirst: boolean) {
  if (isFirst) return <>{children}</>;
  return (
    <div class="later-group" role="none">
      {children}
    </div>
  );
}
