// Going through the disagreements, one key at a time.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { count, counted } from "../format";
import type { ItemDetail, Work } from "../python/answers";
import { download, useAnswer } from "../state/answer";
import { formPerStudy } from "../state/form";
import { picked } from "../state/intake";
import { own } from "../state/source";
import { type Fitted, reviseBy, wanted } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead } from "../ui/blocks";
import { Button, FilePicker, type Options, Select } from "../ui/controls";
import { useKeys } from "../ui/useKeys";
import { Decider, decide, decisionsOn, Evidence, Fields } from "./Item";

const placeFor = formPerStudy({ of: "disputed", item: undefined as string | undefined });

const QUEUES: Options<string> = [
  ["disputed", "Items with differing votes"],
  ["unsettled", "Items that are not settled"],
];
const SHEET = "disagreements.xlsx";

export function Review(study: Fitted): JSX.Element {
  const { values, set } = placeFor(study.lineage, study.reading.question);
  const { of } = values.value;
  const answer = useAnswer<string[]>("study.queue", { source: study.source, of });
  const decisions = decisionsOn(study);
  const queue = answer.value;
  const left = queue?.filter((item) => !own(decisions, item)?.label).length;
  const bring = (files: File[]): void =>
    reviseBy(
      "decisions",
      picked(files).then(([file]) => ({ file })),
    );
  return (
    <>
      <Lead
        title={
          left === undefined
            ? "Review"
            : left
              ? `${counted(left, "item")} to decide, the least sure first.`
              : "Nothing here is left to decide."
        }
      >
        <p class="muted">
          Your decision becomes the item’s label in every export. It changes neither the agreement
          nor any other label. {tally(study)}
        </p>
      </Lead>
      <div class="row apart low">
        <Select
          label="Go through"
          options={QUEUES}
          value={of}
          onChange={(of) => set({ of, item: undefined })}
        />
        <div class="row">
          <Button
            onClick={() => download(SHEET, "agreement.file", { source: wanted.value, by: "" })}
          >
            Download as a sheet
          </Button>
          <FilePicker takes="file" onPick={bring}>
            Bring a sheet of decisions
          </FilePicker>
        </div>
      </div>
      <Asked answer={answer}>
        {(items) => items.length > 0 && <Queue study={study} items={items} />}
      </Asked>
    </>
  );
}

/** Of all questions, since a sheet of decisions may hold several. */
function tally(study: Fitted): string {
  const decided = (decisions: Work["decisions"]): number =>
    Object.values(decisions).filter(({ label }) => label).length;
  const decisions = decisionsOn(study);
  const lapsed = study.reading.lapsed.length;
  const here = decided(decisions) - lapsed;
  const works = Object.values((wanted.value ?? study.source).work);
  const elsewhere = works.reduce((sum, work) => sum + decided(work.decisions), -here - lapsed);
  const others = elsewhere ? ` here, and ${count(elsewhere)} on other questions` : "";
  const unused = lapsed
    ? ` The study now lacks the item or the label of ${counted(lapsed, "earlier decision")}.`
    : "";
  return here || elsewhere
    ? `You have decided ${counted(here, "item")}${others}.${unused}`
    : unused;
}

function Queue({ study, items }: { study: Fitted; items: string[] }): JSX.Element {
  const { values, set } = placeFor(study.lineage, study.reading.question);
  const isOpen = (item: string): boolean => !own(decisionsOn(study), item)?.label;
  const chosen = items.indexOf(values.value.item ?? "");
  const at = chosen < 0 ? Math.max(items.findIndex(isOpen), 0) : chosen;
  const item = items[at] ?? "";
  const answer = useAnswer<ItemDetail>("study.item", { source: study.source, item }, 0);
  const move = (by: number): void => set({ item: items[at + by] ?? item });

  // Undo and Redo go to the item that they change, or the next key would decide another.
  const decisions = decisionsOn(study);
  const { question } = study.reading;
  const seen = useRef(new Map<typeof question, typeof decisions>());
  useLayoutEffect(() => {
    const before = seen.current.get(question) ?? decisions;
    const [changed, ...more] = Object.keys({ ...before, ...decisions }).filter(
      (one) => own(before, one)?.label !== own(decisions, one)?.label,
    );
    seen.current.set(question, decisions);
    if (changed !== undefined && more.length === 0) set({ item: changed });
  }, [decisions, question]);

  function pick(label: string): void {
    if (answer.value?.item !== item) return; // nobody decides on what they have not seen
    decide(study, item, { label });
    seen.current.set(question, decisionsOn(study));
    set({ item: items.slice(at + 1).find(isOpen) ?? items.find(isOpen) ?? item });
  }

  useKeys(({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") move(key === "ArrowLeft" ? -1 : 1);
  });

  const steps = (
    <>
      <span class="muted small" role="status">
        {count(at + 1)} of {count(items.length)}
      </span>
      <Button disabled={at === 0} onClick={() => move(-1)}>
        Previous
      </Button>
      <Button disabled={at + 1 === items.length} onClick={() => move(1)}>
        Next
      </Button>
    </>
  );
  return (
    <Card title={`Item ${item}`} actions={steps}>
      <Asked answer={answer}>
        {(detail) => (
          <>
            <Fields {...detail} />
            <Decider key={item} study={study} item={item} onPick={pick} />
            <p class="muted">{detail.reading}</p>
            <Evidence {...detail} />
          </>
        )}
      </Asked>
    </Card>
  );
}
