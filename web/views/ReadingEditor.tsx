// The top of the user's table, over which they say what each column is.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "../format";
import type { Glimpse, Preview, Receipt } from "../python/answers";
import { useAnswer } from "../state/answer";
import type { ReadOptions, Source } from "../state/source";
import { Asked } from "../ui/Asked";
import { Button, Checks, Input, type Options, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";

interface Props {
  source: Source;
  /** Missing where the files could not be read. */
  receipt?: Receipt;
  onApply(source: Source): void;
}

type Roles = Map<string, string>;
type TextOption = "header" | "multi_label" | "level" | "encoding" | "missing";

const ROLES: Options<string> = [
  ["", "–"],
  ["item", "Item"],
  ["annotator", "Annotator"],
  ["label", "Label"],
  ["text", "Text"],
  ["question", "Question"],
];
const SEVERAL_ALLOWED = ["item", "label"];
const MOST_COLUMNS = 100;

const HEADERS: Options<string> = [
  ["", "Detect"],
  ["yes", "Names the columns"],
  ["no", "Holds labels"],
];
const CHOICES: Options<string> = [
  ["", "Detect"],
  ["yes", "Is several choices"],
  ["no", "Is one label"],
];
const KINDS: Options<string> = [
  ["", "Categories"],
  ["interval", "Measurements (interval level)"],
];
const ENCODINGS: Options<string> = [
  ["", "Detect"],
  ["utf-8", "UTF-8"],
  ["utf-16", "UTF-16"],
  ["cp1252", "Western (Windows-1252)"],
  ["cp1250", "Central European (Windows-1250)"],
  ["cp1251", "Cyrillic (Windows-1251)"],
  ["cp949", "Korean (CP949)"],
  ["cp932", "Japanese (Shift-JIS)"],
  ["gb18030", "Simplified Chinese (GBK)"],
  ["big5", "Traditional Chinese (Big5)"],
  ["mac-roman", "Western (Mac)"],
];

function columnOptions(roles: Roles): ReadOptions {
  const having = (role: string): string[] => [...roles.keys()].filter((c) => roles.get(c) === role);
  return {
    item_column: having("item"),
    label_column: having("label"),
    annotator_column: having("annotator")[0],
    text_column: having("text")[0],
    question_column: having("question")[0],
  };
}

export function ReadingEditor({ source, receipt, onApply }: Props): JSX.Element {
  const [changes, setChanges] = useState<ReadOptions>({});
  const [assigned, setAssigned] = useState<Roles>();
  const options = { ...source.reading, ...changes };
  const change = (more: ReadOptions): void => setChanges({ ...changes, ...more });
  const bind = (name: TextOption): { value: string; onChange(value: string): void } => ({
    value: options[name] ?? "",
    onChange: (value) => change({ [name]: value }),
  });
  const { encoding, header } = options;
  const answer = useAnswer<Glimpse>("study.glimpse", { files: source.files, encoding, header });

  const taken = Object.entries(
    receipt?.files.find((file) => Object.keys(file.roles).length)?.roles ?? {},
  );
  const roles = assigned ?? new Map(taken.map(([column, role]) => [column, role ?? ""]));
  const markers = [...Object.keys(receipt?.missing ?? {}), ...(source.reading.not_missing ?? [])];

  function assign(column: string, role: string): void {
    const kept = [...roles].filter(([, other]) => other !== role || SEVERAL_ALLOWED.includes(role));
    setAssigned(new Map([...kept, [column, role]]));
  }

  function apply(reading: ReadOptions): void {
    setChanges({});
    setAssigned(undefined);
    onApply({ ...source, reading });
  }

  // Columns named for one layout mean something else in another.
  const columns = assigned ?? ("layout" in changes ? new Map() : undefined);
  return (
    <Asked answer={answer}>
      {({ preview, layouts }) => (
        <>
          {preview && <PreviewTable preview={preview} roles={roles} onAssign={assign} />}
          <div class="fields roomy">
            {(!receipt || receipt.layout) && (
              <Select
                label="Layout"
                hint="To swap rows and columns, choose the other way round here."
                options={[["", "Detect"], ...Object.entries(layouts)]}
                value={options.layout ?? receipt?.layout ?? ""}
                onChange={(layout) => change({ layout })}
              />
            )}
            <Select label="First row" options={HEADERS} {...bind("header")} />
            <Select label="An answer such as a;b" options={CHOICES} {...bind("multi_label")} />
            {(!receipt || options.level) && (
              <Select label="The labels are" options={KINDS} {...bind("level")} />
            )}
            <Select
              label="Encoding"
              hint="Change it if letters look garbled."
              options={ENCODINGS}
              {...bind("encoding")}
            />
            <Input label="Codes that mean no answer" placeholder="99, -9" {...bind("missing")} />
          </div>
          {markers.some(Boolean) && (
            <Checks
              label="Read as no answer. Tick any that is a real label."
              of={markers.filter(Boolean)}
              value={options.not_missing ?? []}
              onChange={(ticked) => change({ not_missing: [...ticked] })}
            />
          )}
          <div class="row">
            <Button
              look="button primary"
              onClick={() => apply({ ...options, ...(columns && columnOptions(columns)) })}
            >
              Read again
            </Button>
            {Object.keys(source.reading).length > 0 && (
              <Button onClick={() => apply({})}>Undo my corrections</Button>
            )}
          </div>
        </>
      )}
    </Asked>
  );
}

interface PreviewProps {
  preview: Preview;
  roles: Roles;
  onAssign(column: string, role: string): void;
}

function PreviewTable({ preview, roles, onAssign }: PreviewProps): JSX.Element {
  const columns = preview.columns.slice(0, MOST_COLUMNS).map((column, place) => ({
    title: column,
    cell: (row: string[] | null): JSX.Element =>
      row ? (
        <span class="clipped">{row[place]}</span>
      ) : (
        <Select
          bare
          label={`Role of column ${column}`}
          options={ROLES}
          value={ROLES.find(([role]) => role === roles.get(column))?.[0] ?? ""}
          onChange={(role) => onAssign(column, role)}
        />
      ),
  }));
  return (
    <div class="stack preview">
      <h3>
        The first of {count(preview.total_rows)} rows in {preview.name}
      </h3>
      <DataTable label="Preview" rows={[null, ...preview.rows]} columns={columns} />
    </div>
  );
}
