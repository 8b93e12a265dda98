import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from "@tanstack/virtual-core";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useReducer, useRef } from "preact/hooks";
import { count } from "../format";

interface Props {
  label: string;
  length: number;
  rowHeight: number;
  /** The list returns to its top when this changes. */
  query: string;
  children(position: number): ComponentChildren;
}

/** Firefox cannot lay out an element much taller than this. */
const TALLEST_PX = 17_000_000;

/** A scrolling list that draws only the rows in sight. */
export function VirtualList({ label, length, rowHeight, query, children }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [, redraw] = useReducer<number, void>((draws) => draws + 1, 0);
  const reachable = Math.min(length, Math.floor(TALLEST_PX / rowHeight));
  const options = {
    count: reachable,
    estimateSize: (): number => rowHeight,
    overscan: 6,
    getScrollElement: (): HTMLDivElement | null => frame.current,
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
    onChange: (): void => redraw(),
  };
  const list = useMemo(() => new Virtualizer<HTMLDivElement, HTMLLIElement>(options), []);
  list.setOptions(options);
  useLayoutEffect(() => list._didMount(), []);
  useLayoutEffect(() => list._willUpdate());
  useLayoutEffect(() => list.measure(), [rowHeight]);
  useLayoutEffect(() => frame.current?.scrollTo(0, 0), [query]);

  return (
    <>
      <div ref={frame} class="virtual-list">
        <ul aria-label={label} style={{ height: `${list.getTotalSize()}px` }}>
          {list.getVirtualItems().map(({ index, start }) => (
            <li
              key={index}
              aria-posinset={index + 1}
              aria-setsize={reachable}
              style={{ top: `${start}px`, height: `${rowHeight}px` }}
            >
              {children(index)}
            </li>
          ))}
        </ul>
      </div>
      {reachable < length && (
        <p class="small muted">
          The list ends after {count(reachable)} rows. Search or sort to reach the others.
        </p>
      )}
    </>
  );
}
