import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { count } from "../format";
import { formPerStudy } from "../state/form";
import { Button, type Options, Select } from "./controls";
import { compare, type SortKey } from "./sorting";

export interface Column<Row> {
  title: string;
  cell?(row: Row): ComponentChildren;
  /** In place of `cell`, for numbers, which align right. */
  figure?(row: Row): ComponentChildren;
  /** Keeps room for a sentence. */
  kind?: "prose";
  sortBy?(row: Row): SortKey;
}

export interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: readonly (Column<NoInfer<Row>> | false)[];
  marked?(row: Row): boolean;
  /** How many rows show at first. */
  limit?: number;
  /** Its columns are read downwards, so a phone scrolls it and makes no cards. */
  addsUp?: boolean;
}

const sortFor = formPerStudy<{ by?: { title: string; direction: 1 | -1 } }>({});

const ROWS_ADDED = 100;
const FITS_A_PHONE = 3;

export function DataTable<Row>(props: TableProps<Row>): JSX.Element {
  const columns = props.columns.filter((column) => column !== false);
  const [limit, setShown] = useState(props.limit ?? 25);
  const { value: sort, onChange: setSort } = sortFor(undefined, props.label).bind("by");
  const rows = useMemo(() => {
    const key = columns.find(({ title }) => title === sort?.title)?.sortBy;
    return key
      ? props.rows.toSorted((a, b) => compare(key(a), key(b), sort?.direction))
      : props.rows;
  }, [props.rows, sort]);

  // A marked row is the point of its table, so it is never left for "Show more".
  const shown = Math.max(limit, props.marked ? rows.findIndex(props.marked) + 1 : 0);
  const isWide =
    !props.addsUp &&
    (columns.length > FITS_A_PHONE || columns.some(({ kind }) => kind === "prose"));

  // A phone shows a wide table as cards, with no header to click.
  const sortable = columns.filter(({ sortBy }) => sortBy);
  const choose = (own: string): void =>
    setSort({ title: own.replace(/^\S* /, ""), direction: own.startsWith("-") ? -1 : 1 });

  function heading({ title, figure, sortBy }: Column<Row>): JSX.Element {
    const direction = sort?.title === title ? sort.direction : 0;
    const order = direction ? (direction > 0 ? "ascending" : "descending") : undefined;
    const turn = (): void => setSort({ title, direction: direction > 0 ? -1 : 1 });
    return (
      <th key={title} scope="col" class={figure && "number"} aria-sort={order}>
        {sortBy ? (
          <button type="button" class="link sort" onClick={turn}>
            {title} <span aria-hidden="true">{["↓", "↕", "↑"][direction + 1]}</span>
          </button>
        ) : (
          title
        )}
      </th>
    );
  }

  return (
    <>
      {isWide && sortable.length > 0 && (
        <div class="phone-only">
          <Select
            label={`Sort ${props.label.toLowerCase()} by`}
            value={sort ? `${sort.direction} ${sort.title}` : ""}
            onChange={choose}
            options={[
              ["", "As it is"],
              ...sortable.flatMap(
                ({ title }): Options<string> => [
                  [`1 ${title}`, `${title}, rising`],
                  [`-1 ${title}`, `${title}, falling`],
                ],
              ),
            ]}
          />
        </div>
      )}
      {/* biome-ignore lint/a11y: a table wider than the screen must scroll by keyboard */}
      <div class="scroll" role="group" aria-label={props.label} tabIndex={0}>
        <table aria-label={props.label} class={isWide ? "wide" : undefined}>
          <thead>
            <tr>{columns.map(heading)}</tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row, position) => (
              <tr key={position} class={props.marked?.(row) ? "marked" : undefined}>
                {columns.map(({ title, kind, cell, figure }) => (
                  <td key={title} data-title={title} class={figure ? "number" : kind}>
                    {(figure ?? cell)?.(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > shown && (
        <p class="row small muted">
          {count(shown)} of {count(rows.length)} rows
          <Button look="link" onClick={() => setShown(shown + ROWS_ADDED)}>
            Show more
          </Button>
        </p>
      )}
    </>
  );
}
