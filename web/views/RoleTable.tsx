// The top of the user's table, with each column coloured by its role, which can be changed in place.
import type { JSX } from "preact";
import { count } from "../format";
import type { Preview } from "../python/answers";
import { type Options, Select } from "../ui/controls";

export type Roles = Record<string, string>;

const ROLES: Options<string> = [
  ["item", "Item"],
  ["annotator", "Annotator"],
  ["label", "Labels"],
  ["question", "Question"],
  ["text", "Text"],
  ["gold", "Known answer"],
  ["field", "About the item"],
  ["attribute", "About the annotator"],
  ["time", "Time"],
  ["duration", "Duration"],
  ["status", "Status"],
  ["", "Not used"],
];
const HELD_BY_ONE = ["annotator", "question", "time", "duration", "status"];

interface Props {
  preview: Preview;
  /** The columns that the user has given other roles. */
  changed: Roles;
  onChange(changed: Roles): void;
}

export function RoleTable({ preview, changed, onChange }: Props): JSX.Element {
  const { name, tables, columns, rows } = preview;
  const own = new Map(Object.entries(changed));
  const roles = columns.map((column, place) => own.get(column) ?? preview.roles[place] ?? "");
  const isLeftOut = columns.map((column) => preview.left_out.includes(column));
  const title = tables > 1 ? `${name} and ${count(tables - 1)} more like it` : name;

  function assign(column: string, role: string): void {
    const holder = HELD_BY_ONE.includes(role) ? columns[roles.indexOf(role)] : undefined;
    if (holder !== undefined) own.set(holder, "");
    onChange(Object.fromEntries(own.set(column, role)));
  }

  return (
    <figure class="roles">
      {/* biome-ignore lint/a11y: a table wider than the screen must scroll by keyboard */}
      <div class="scroll" role="group" aria-label={title} tabIndex={0}>
        <table aria-label={`Columns of ${name}`}>
          <thead>
            <tr>
              {columns.map((column, place) => (
                <th key={column} scope="col" data-role={roles[place]}>
                  <Select
                    bare
                    label={`Role of column ${column}`}
                    options={ROLES}
                    value={roles[place] ?? ""}
                    onChange={(role) => assign(column, role)}
                  />
                  <span class="clipped" title={column}>
                    {column}
                  </span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, line) => (
              <tr key={line}>
                {row.map((cell, place) => (
                  <td key={columns[place]} data-role={isLeftOut[place] ? "" : roles[place]}>
                    <span class="clipped">{isLeftOut[place] ? <s>{cell}</s> : cell}</span>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <figcaption class="small muted">
        {count(rows.length)} of {count(preview.total_rows)} rows in {title}
      </figcaption>
    </figure>
  );
}
