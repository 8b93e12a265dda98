import type { JSX } from "preact";
import { Figure } from "../charts/Figure";
import { calibrationChart } from "../charts/labels";
import { count, percent } from "../format";
import type { AuditReport, AuditSheet } from "../python/answers";
import { download, fileFrom, useAnswer } from "../state/answer";
import { formPerStudy } from "../state/form";
import { hold } from "../state/source";
import { complain, type Fitted, setGold } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, Sentences, Stat } from "../ui/blocks";
import { asOptions, Button, Input, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { FileField } from "../ui/FileField";

const sheetFor = formPerStudy({
  size: "100",
  drawn: "",
  /** By question, then by item. */
  answers: new Map<string, Map<string, string>>(),
});

export function Audit(study: Fitted): JSX.Element {
  const { source, reading, analysis, lineage } = study;
  const { audit } = analysis.summary;
  const { values, set, bind } = sheetFor(lineage);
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
            value={source.gold[reading.question] ?? null}
            onChange={(file) => setGold(reading.question, file)}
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
          [{percent(low)}–{percent(high)}]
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
  const { values, set } = sheetFor(lineage);
  const { drawn: size, answers: allAnswers } = values.value;
  const answers = allAnswers.get(question) ?? new Map<string, string>();
  // Without gold, the sample stays the same once its answers are in use.
  const sample = { source: { ...source, gold: {} }, size };
  const filled = { ...sample, answers: Object.fromEntries(answers) };
  const sheet = useAnswer<AuditSheet>("audit.sheet", sample);

  const answer = (item: string, label: string): void =>
    set({ answers: new Map(allAnswers).set(question, new Map(answers).set(item, label)) });
  const submit = (): Promise<void> =>
    fileFrom("audit.sheet_file", { ...filled, name: "audit.csv" }).then((content) => {
      setGold(question, hold("audit.csv", content));
      scrollTo(0, 0);
    }, complain);

  return (
    <Card title="The sample">
      <Asked answer={sheet}>
        {({ instructions, labels, rows }) => {
          const done = rows.filter(({ item }) => answers.get(item)).length;
          return (
            <>
              <p class="muted">{instructions}</p>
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
              <div class="row">
                <Button look="button primary" disabled={done === 0} onClick={submit}>
                  Use my answers
                </Button>
                <Button onClick={() => download("audit.csv", "audit.sheet_file", filled)}>
                  Download the sheet
                </Button>
                <span class="muted small">
                  {count(done)} of {count(rows.length)} answered. Download the sheet to keep your
                  answers: the page stores nothing.
                </span>
              </div>
            </>
          );
        }}
      </Asked>
    </Card>
  );
}
