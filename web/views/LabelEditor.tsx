import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Level } from "../python/answers";
import type { Scale } from "../state/source";
import { revise, type Study } from "../state/study";
import { Button, Checks, type Options, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { LabelName } from "../ui/marks";

export const LEVELS: Options<Level> = [
  ["nominal", "Nominal: categories"],
  ["ordinal", "Ordinal: ranked"],
  ["interval", "Interval: equal steps"],
  ["ratio", "Ratio: with a true zero"],
];

/** The level, order and merges of one question's labels, and who is left out. */
export function LabelEditor({ source, reading }: Study): JSX.Element {
  const { question, labels } = reading;
  const applied = source.scales[question] ?? {};
  const [changes, setChanges] = useState<Scale>({});
  const [exclude, setExclude] = useState(source.reading.exclude ?? []);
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
    revise((source) => ({
      scales: { ...source.scales, [question]: scale },
      reading: { ...source.reading, exclude },
    }));
  }

  const others = (label: string): Options<string> =>
    order.filter((other) => other !== label && !merge.has(other)).map((other) => [other, other]);
  const everyone = [...new Set([...(source.reading.exclude ?? []), ...reading.annotators])];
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
      <p>
        <Button look="button primary" onClick={apply}>
          Apply
        </Button>
      </p>
    </>
  );
}
