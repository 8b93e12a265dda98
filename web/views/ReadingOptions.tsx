// What can be said about the files, beside their columns' roles.
import type { JSX } from "preact";
import type { ReadOptions } from "../python/answers";
import { useAnswer } from "../state/answer";
import { Checks, Input, type Options, Select } from "../ui/controls";

const HEADERS: Options<string> = [
  ["", "Detect"],
  ["yes", "Names the columns"],
  ["no", "Holds labels"],
];
const CHOICES: Options<string> = [
  ["", "Detect"],
  ["yes", "Is several choices"],
  ["no", "Is one label"],
  ["ordered", "Is a list in order"],
];
const KINDS: Options<string> = [
  ["", "Detect"],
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

interface Props {
  options: ReadOptions;
  /** Null where a tool fixes it. */
  layout?: string | null;
  /** The cells that were read as no answer. Missing where the files could not be read. */
  markers?: string[];
  onChange(changes: ReadOptions): void;
}

type Name = "header" | "multi_label" | "level" | "encoding" | "missing";

export function ReadingOptions({ options, layout, markers, onChange }: Props): JSX.Element {
  const layouts = useAnswer<Record<string, string>>("reading.layouts", {}).value ?? {};
  const bind = (name: Name): { value: string; onChange(value: string): void } => ({
    value: String(options[name] ?? ""),
    onChange: (value) => onChange({ [name]: value }),
  });
  const doubtful = [...new Set([...(markers ?? []), ...(options.not_missing ?? [])])];
  return (
    <>
      <div class="fields roomy">
        {layout !== null && (
          <Select
            label="Layout"
            options={[["", "Detect"], ...Object.entries(layouts)]}
            value={options.layout ?? layout ?? ""}
            onChange={(layout) => onChange({ layout })}
          />
        )}
        <Select label="First row" options={HEADERS} {...bind("header")} />
        <Select label="An answer such as a;b" options={CHOICES} {...bind("multi_label")} />
        {(!markers || options.level) && (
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
      {doubtful.length > 0 && (
        <Checks
          label="Read as no answer. Tick any that is a real label."
          of={doubtful}
          value={options.not_missing ?? []}
          onChange={(ticked) => onChange({ not_missing: [...ticked] })}
        />
      )}
    </>
  );
}
