import type { JSX } from "preact";
import { Figure } from "../charts/Figure";
import { calibrationChart } from "../charts/labels";
import { count, percent, percentInterval } from "../format";
import type { AuditReport, AuditSheet } from "../python/answers";
import type { HeldFile } from "../python/client";
import { download, fileFrom, useAnswer } from "../state/answer";
import { formPerStudy } from "../state/form";
import { hold, without } from "../state/source";
import { addGold, complain, type Fitted, remove } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, Sentences, Stat } from "../ui/blocks";
import { asOptions, Button, Input, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { FileField } from "../ui/FileField";

const sheetFor = formPerStudy({
  size: "100",
  drawn: "",
  answers: new Map<string, string>(),
  submitted: undefined as HeldFile | undefined,
});

const SHEET = "audit.csv";

const askBeforeLeaving = (event: Event): void => event.preventDefault();

export function Audit(study: Fitted): JSX.Element {
  const { source, reading, analysis, lineage } = study;
  const { audit } = analysis.summary;
  const { values, set, bind } = sheetFor(lineage, reading.question);
  const gold = source.gold[reading.question] ?? null;
  return (
    <>
      <Lead title={audit?.reading ?? "Check a random sample to measure how good the labels are."}>
        {!audit && <p class="muted">{analysis.overview.blind_spot}</p>}
      </Lead>
      {audit && <Measured {...audit} />}
      <div class="columns">
        <Card title="Draw a sample">
          <p class="muted">You label it without seeing the model’s answers, here or in a file.</p>
          <div class="row low">
            <Input label="Items to check" kind="number" {...bind("size")} />
            <Button look="button primary" onClick={() => set({ drawn: values.value.size })}>
              Draw a random sample
            </Button>
          </div>
        </Card>
        <Card title="Bring known answers">
          <p class="muted">
            A filled-in audit sheet, or any file of item and label. These labels are fixed, score
            the annotators and recalibrate the other items.
          </p>
          <FileField
            value={gold}
            onChange={(file) => (file ? addGold(reading.question, file) : gold && remove(gold))}
          >
            Choose a gold file
          </FileField>
        </Card>
      </div>
      {values.value.drawn && <Sheet {...study} />}
    </>
  );
}

function Measured(audit: AuditReport): JSX.Element {
  const { value, low, high } = audit.accuracy;
  return (
    <Card title="What the audit measured">
      <dl class="stats">
        <Stat name="Items checked" value={count(audit.checked)} />
        <Stat name="Measured accuracy" value={percent(value)}>
          {percentInterval(low, high)}
        </Stat>
        <Stat name="The model expected" value={percent(audit.expected)} />
        <Stat name="Majority vote" value={percent(audit.majority_accuracy)} />
      </dl>
      <Sentences of={audit.notes} />
      <Figure chart={calibrationChart(audit.calibration)} />
    </Card>
  );
}

function Sheet({ source, reading: { question }, lineage }: Fitted): JSX.Element {
  const { values, set } = sheetFor(lineage, question);
  const { drawn: size, answers, submitted } = values.value;
  // Items with gold are never drawn, so the sample must not see its own answers.
  const sample = { source: without(source, submitted), size };
  const filled = { ...sample, answers: Object.fromEntries(answers) };
  const sheet = useAnswer<AuditSheet>("audit.sheet", sample);

  function answer(item: string, label: string): void {
    set({ answers: new Map(answers).set(item, label) });
    addEventListener("beforeunload", askBeforeLeaving);
  }

  function keep(): void {
    download(SHEET, "audit.sheet_file", filled);
    removeEventListener("beforeunload", askBeforeLeaving);
  }

  function use(content: BlobPart): void {
    const file = hold(SHEET, content);
    addGold(question, file, submitted);
    set({ submitted: file });
    scrollTo(0, 0);
  }

  const submit = (): Promise<void> =>
    fileFrom("audit.sheet_file", { ...filled, name: SHEET }).then(use, complain);

  return (
    <Card title="The sample">
      <Asked answer={sheet}>
        {({ instructions, labels, rows }) => {
          const done = rows.filter(({ item }) => answers.get(item)).length;
          return (
            <>
              <p class="muted">{instructions}</p>
              <div class="row pinned">
                <Button look="button primary" disabled={done === 0} onClick={submit}>
                  Use my answers
                </Button>
                <Button onClick={keep}>Download the sheet</Button>
                <span class="muted small">
                  {count(done)} of {count(rows.length)} answered. Download the sheet to keep your
                  answers: the page stores nothing.
                </span>
              </div>
              <DataTable
                label="Audit sheet"
                rows={rows}
                limit={100}
                columns={[
                  { title: "Item", cell: (row) => row.item },
                  rows.some((row) => row.text) && {
                    title: "Text",
                    kind: "prose",
                    cell: (row) => row.text,
                  },
                  {
                    title: "The right label",
                    cell: ({ item }) => (
                      <Select
                        bare
                        label={`Label of ${item}`}
                        options={[["", "–"], ...asOptions(labels)]}
                        value={answers.get(item) ?? ""}
                        onChange={(label) => answer(item, label)}
                      />
                    ),
                  },
                ]}
              />
            </>
          );
        }}
      </Asked>
    </Card>
  );
}
