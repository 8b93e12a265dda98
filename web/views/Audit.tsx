import type { JSX } from "preact";
import { Figure } from "../charts/Figure";
import { calibrationChart } from "../charts/labels";
import { choicesIn, tickable, withTurned } from "../choices";
import { count, percent, percentInterval } from "../format";
import type { AuditReport, Sample } from "../python/answers";
import { ask } from "../python/client";
import { download, useAnswer } from "../state/answer";
import { formPerStudy } from "../state/form";
import { picked } from "../state/intake";
import {
  goldFiles,
  omitting,
  own,
  request,
  type Source,
  saidOf,
  saying,
  workOn,
} from "../state/source";
import {
  catchUp,
  complain,
  type Fitted,
  hasDraft,
  isAllGold,
  remove,
  revise,
  reviseBy,
  setWork,
  wanted,
} from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, Sentences, Stat } from "../ui/blocks";
import { asOptions, Button, Check, FilePicker, Input, type Options, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";

const sizeFor = formPerStudy({ size: "100" });

const FIELD = "item:";
const SAMPLES: Options<string> = [
  ["picked", "They were picked, or I do not know"],
  ["random", "At random, from all the items"],
];

export function Audit(study: Fitted): JSX.Element {
  const { reading, analysis, lineage } = study;
  const { question } = reading;
  const source = wanted.value ?? study.source;
  const { audit } = analysis.summary;
  const { values, bind } = sizeFor(lineage, question);
  const isDrawn = workOn(source, question).audit !== null;

  async function draw(): Promise<void> {
    const drawn = await ask<Sample>(request("audit.sample", { source, ...values.value }));
    setWork(question, (work) => ({
      audit: { ...drawn.audit, answers: work.audit?.answers ?? {} },
    }));
  }

  const bring = (files: File[]): void =>
    reviseBy(
      "known_answers",
      picked(files).then(([file]) => ({ file })),
    );
  return (
    <>
      <Lead title={audit?.reading ?? "Check a random sample to measure how good the labels are."}>
        {!audit && <p class="muted">{analysis.overview.blind_spot}</p>}
      </Lead>
      {audit && <Measured {...audit} />}
      <div class="columns">
        {!isAllGold(analysis) && (
          <Card title="Draw a sample">
            <p class="muted">
              You label it without seeing the model’s answers, here or in a file. It is drawn once,
              and grows with the study.
            </p>
            <div class="row low">
              <Input label="Items to check" kind="number" {...bind("size")} />
              <Button
                look={isDrawn ? "button" : "button primary"}
                onClick={() => draw().catch(complain)}
              >
                {isDrawn ? "Enlarge the sample to this" : "Draw a random sample"}
              </Button>
            </div>
          </Card>
        )}
        <Card title="Bring known answers">
          <p class="muted">
            An audit sheet, finished or not, or any file of item and label. These labels are fixed,
            score the annotators and recalibrate the other items.
          </p>
          <p>
            <FilePicker takes="file" onPick={bring}>
              Choose a gold file
            </FilePicker>
          </p>
          {goldFiles(source).map((file) => (
            <div key={file.id} class="row low">
              <Select
                label={`How were the items of ${file.name} chosen?`}
                options={SAMPLES}
                value={saidOf(source, file.name).gold_sample ?? "picked"}
                onChange={(gold_sample) => revise((now) => saying(now, file.name, { gold_sample }))}
              />
              <Button look="link" onClick={() => remove(file)}>
                Remove {file.name}
              </Button>
            </div>
          ))}
        </Card>
      </div>
      {isDrawn && <Sheet source={source} question={question} />}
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
        <Stat name="Majority vote" value={percent(audit.majority_accuracy)}>
          a tie counts in part
        </Stat>
      </dl>
      <Sentences of={audit.notes} />
      <Figure chart={calibrationChart(audit.calibration)} />
    </Card>
  );
}

interface TicksProps {
  label: string;
  of: string[];
  answer: string;
  onChange(answer: string): void;
}

function Ticks({ label, of, answer, onChange }: TicksProps): JSX.Element {
  return (
    <fieldset class="row" aria-label={label}>
      {of.map((choice) => (
        <Check
          key={choice}
          label={choice}
          value={choicesIn(answer).includes(choice)}
          onChange={() => onChange(withTurned(answer, choice))}
        />
      ))}
    </fieldset>
  );
}

function Sheet({ source, question }: { source: Source; question: string }): JSX.Element {
  const { audit } = workOn(source, question);
  const answers = audit?.answers ?? {};
  // The sample does not depend on its answers, so it is not asked for again after each.
  const blank = { ...source, work: { [question]: { audit: { ...audit, answers: {} } } } };
  const sample = useAnswer<Sample>("audit.sample", { source: blank });

  function use(): void {
    catchUp();
    scrollTo(0, 0);
  }

  return (
    <Card title="The sample">
      <Asked answer={sample}>
        {({ audit: grown, sheet: { instructions, labels, choices, rows } }) => {
          const items = rows.map((row) => row.item ?? "");
          const fields = Object.keys(rows[0] ?? {}).filter((name) => name.startsWith(FIELD));
          const texts = fields.length > 0 ? fields : rows.some((row) => row.text) ? ["text"] : [];
          const answer = (item: string, label: string): void =>
            setWork(question, () => ({
              audit: {
                ...grown,
                answers: label ? { ...answers, [item]: label } : omitting(answers, item),
              },
            }));
          return (
            <>
              <p class="muted">{instructions}</p>
              <div class="row pinned">
                <Button look="button primary" disabled={!hasDraft.value} onClick={use}>
                  Use my answers
                </Button>
                <Button onClick={() => download("audit.csv", "audit.sheet_file", { source })}>
                  Download the sheet
                </Button>
                <span class="muted small">
                  {count(items.filter((item) => own(answers, item)).length)} of {count(rows.length)}{" "}
                  answered.
                </span>
              </div>
              <DataTable
                label="Audit sheet"
                rows={rows}
                limit={100}
                columns={[
                  { title: "Item", cell: (row) => row.item },
                  texts.length > 0 && {
                    title: "Text",
                    kind: "prose",
                    cell: (row) =>
                      texts.map((name) => (
                        <p key={name}>
                          {texts[1] && (
                            <span class="small muted line">{name.slice(FIELD.length)}</span>
                          )}
                          {row[name]}
                        </p>
                      )),
                  },
                  {
                    title: "The right label",
                    kind: choices.length > 0 ? "prose" : undefined,
                    cell: ({ item = "" }) =>
                      choices.length > 0 ? (
                        <Ticks
                          label={`Choices of ${item}`}
                          of={tickable(choices, labels)}
                          answer={own(answers, item) ?? ""}
                          onChange={(label) => answer(item, label)}
                        />
                      ) : (
                        <Select
                          bare
                          label={`Label of ${item}`}
                          options={[
                            ["", "–"],
                            ...asOptions(
                              [...new Set([...labels, own(answers, item) ?? ""])].filter(Boolean),
                            ),
                          ]}
                          value={own(answers, item) ?? ""}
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
