import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Reading } from "../python/answers";
import { saidOf, saying } from "../state/source";
import { revise, type Study } from "../state/study";
import { asOptions, Button, Checks, type Options, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { LabelName } from "../ui/marks";

export type Level = Reading["level"];

interface Scale {
  level?: Level;
  order?: string[];
  merge?: Record<string, string>;
}

export const LEVELS: Options<Level> = [
  ["nominal", "Nominal: categories"],
  ["ordinal", "Ordinal: ranked"],
  ["interval", "Interval: equal steps"],
  ["ratio", "Ratio: with a true zero"],
];

/** The level, order and merges of one question's labels, and who is left out. */
export function LabelEditor({ source, reading }: Study): JSX.Element {
  const { question, labels } = reading;
  // With one question, what was said of the whole study was said of it.
  const isAlone = reading.questions.length === 1;
  const applied = { ...(isAlone && source.reading), ...saidOf(source, question) };
  const [same, setSame] = useState<[string, string]>(["", ""]);
  const [changes, setChanges] = useState<Scale>({});
  const [exclude, setExclude] = useState<readonly string[]>(source.reading.exclude ?? []);
  const level = changes.level ?? reading.level;
  const order = changes.order ?? labels;
  const merge = new Map(Object.entries(changes.merge ?? applied.merge ?? {}));
  // Words have no order of their own, so the one on screen is the one meant.
  const ranked = level !== "nominal" && (!reading.numeric || "order" in changes || applied.order);

  function raise(label: string): void {
    const place = order.indexOf(label);
    setChanges({ ...changes, order: order.toSpliced(place, 1).toSpliced(place - 1, 0, label) });
  }

  function mergeInto(label: string, other: string): void {
    if (other) merge.set(label, other);
    else merge.delete(label);
    setChanges({ ...changes, merge: Object.fromEntries(merge) });
  }

  function apply(): void {
    const revived = Object.keys(applied.merge ?? {}).filter((label) => !order.includes(label));
    const scale = {
      level: changes.level ?? applied.level,
      order: ranked ? [...order, ...revived].filter((label) => !merge.has(label)) : undefined,
      merge: Object.fromEntries(merge),
    };
    setChanges({});
    const whole = isAlone ? { level: null, order: null, merge: null } : {};
    const [old, into] = same;
    const join = { ...source.reading.join, ...(old && into && { [old]: into }) };
    revise((current) =>
      saying(
        { ...current, reading: { ...current.reading, ...whole, exclude: [...exclude], join } },
        question,
        scale,
      ),
    );
  }

  const others = (label: string): Options<string> =>
    order.filter((other) => other !== label && !merge.has(other)).map((other) => [other, other]);
  const leftOut = (source.reading.exclude ?? []).filter((name) => name !== "none");
  const everyone = [...new Set([...leftOut, ...reading.annotators])];
  const people: Options<string> = [["", "–"], ...asOptions(reading.annotators)];
  return (
    <>
      <div class="fields roomy">
        <Select
          label="Level of measurement"
          hint="Above nominal, a near miss counts as less of a disagreement."
          options={LEVELS}
          value={level}
          onChange={(level) => setChanges({ ...changes, level })}
        />
      </div>
      <DataTable
        label="Labels"
        rows={[...new Set([...order, ...Object.keys(applied.merge ?? {})])]}
        columns={[
          {
            title: level === "nominal" ? "Label" : "Label, lowest first",
            cell: (label) => <LabelName label={label} />,
          },
          level !== "nominal" && {
            title: "Order",
            cell: (label) => (
              <Button
                label={`Move up: ${label}`}
                disabled={order.indexOf(label) < 1}
                onClick={() => raise(label)}
              >
                Move up
              </Button>
            ),
          },
          {
            title: "Count it as",
            cell: (label) => (
              <Select
                bare
                label={`Count ${label} as`}
                options={[["", "itself"], ...others(label)]}
                value={merge.get(label) ?? ""}
                onChange={(other) => mergeInto(label, other)}
              />
            ),
          },
        ]}
      />
      {everyone.length > 0 && (
        <Checks
          label="Leave these annotators out"
          of={everyone}
          value={exclude}
          onChange={setExclude}
        />
      )}
      {reading.annotators.length > 1 && (
        <div class="fields roomy">
          <Select
            label="Join this annotator"
            options={people}
            value={same[0]}
            onChange={(old) => setSame([old, same[1]])}
          />
          <Select
            label="With this one"
            hint="For one person under two names."
            options={people}
            value={same[1]}
            onChange={(into) => setSame([same[0], into])}
          />
        </div>
      )}
      <p>
        <Button look="button primary" onClick={apply}>
          Apply
        </Button>
      </p>
    </>
  );
}
