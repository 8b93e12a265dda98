// Can a model replace the annotators?
import type { JSX } from "preact";
import { Figure } from "../charts/Figure";
import { estimateChart, judgeChart } from "../charts/forest";
import { counted, estimate, fixed, signed } from "../format";
import type { JudgeTest, Judging } from "../python/answers";
import { useAnswer } from "../state/answer";
import { formPerStudy } from "../state/form";
import { workOn } from "../state/source";
import { reviseWork, type Study, updating, wanted } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, Note, Sentences, Tag } from "../ui/blocks";
import { asOptions, Button, CopyButton, type Options, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { Downloads } from "../ui/Downloads";
import { ScaleQuestion } from "./ScaleQuestion";

const choicesFor = formPerStudy({ judge: "" });

const EPSILONS: Options<string> = [
  ["0.2", "Experts (epsilon 0.2)"],
  ["0.15", "Trained annotators (0.15)"],
  ["0.1", "A crowd (0.1)"],
];

const testOf = ({ source, reading }: Study): JudgeTest =>
  workOn(wanted.value ?? source, reading.question).judge_test;

function setTest({ reading }: Study, change: Partial<JudgeTest>): void {
  reviseWork(reading.question, (work) => ({ judge_test: { ...work.judge_test, ...change } }));
}

export function Judges(study: Study): JSX.Element {
  const args = { source: study.source };
  const answer = useAnswer<Judging>("judges.judge", args, 0);
  return (
    <div class="view" aria-busy={updating.value}>
      <Lead title={answer.value?.headline ?? "Can a model replace your annotators?"} />
      <ScaleQuestion {...study} />
      <Asked answer={answer}>
        {(judging) => (
          <>
            <Test judging={judging} study={study} />
            <OneJudge judging={judging} study={study} />
            <Card
              title="For a paper"
              actions={<CopyButton text={judging.methods}>Copy</CopyButton>}
            >
              <blockquote>{judging.methods}</blockquote>
              <Downloads
                files={[
                  ["judges.csv", "Each judge’s figures and verdict"],
                  ["judges.bib", "The references of the methods sentences"],
                ]}
                job="judges.file"
                args={args}
              />
            </Card>
          </>
        )}
      </Asked>
    </div>
  );
}

interface Props {
  judging: Judging;
  study: Study;
}

function Test({ judging: { judges, notes }, study }: Props): JSX.Element {
  // It differs only where the judges answered different items.
  const [first, ...others] = new Set(judges.map((row) => fixed(row.people_agreement)));
  const among = others.length === 0 && judges[0]?.people_agreement != null && first;
  const isTested = judges.some((row) => row.winning_rate !== null);
  return (
    <Card
      title="Each judge against the people"
      actions={
        isTested && (
          <Select
            label="The people are"
            options={EPSILONS}
            value={String(testOf(study).epsilon)}
            onChange={(own) => setTest(study, { epsilon: Number(own) })}
          />
        )
      }
    >
      <Figure chart={judgeChart(judges)} tabled />
      <DataTable
        label="Judges"
        rows={judges}
        columns={[
          { title: "Judge", cell: (row) => row.judge },
          {
            title: "Verdict",
            cell: (row) => <Tag tone={row.passes ? "good" : "warn"}>{row.verdict}</Tag>,
          },
          isTested && { title: "Winning rate", figure: (row) => fixed(row.winning_rate) },
          isTested && { title: "Advantage", figure: (row) => fixed(row.advantage) },
          {
            title: "Agreement",
            figure: (row) => estimate(row.agreement, row.agreement_low, row.agreement_high),
          },
          !among &&
            judges.some((row) => row.people_agreement !== null) && {
              title: "Among people",
              figure: (row) => fixed(row.people_agreement),
            },
          judges[0]?.severity !== undefined && {
            title: "Harsher by",
            figure: (row) => signed(row.severity),
          },
        ]}
      />
      {isTested && (
        <p class="small muted">
          Each person in turn competes with the judge at matching the other people. Advantage is how
          often the judge wins or ties. Winning rate is the share of people that it holds its own
          against. To pass, a judge needs half of them, and must come closer to the people than a
          baseline that always answers “{judges[0]?.baseline}”.
          {among && ` Among the people, agreement is ${among}.`}
        </p>
      )}
      <Sentences of={notes} />
    </Card>
  );
}

function OneJudge({ judging, study }: Props): JSX.Element {
  const { values, set } = choicesFor(study.lineage);
  const judge = judging.judges.find((row) => row.judge === values.value.judge) ?? judging.judges[0];
  const its = (row: { judge: string }): boolean => row.judge === judge?.judge;
  const [estimates, misses] = [judging.estimates.filter(its), judging.misses.filter(its)];
  const [{ groupings }, { sample_size }] = [study.reading, judging];
  const choice = judging.judges.length > 1 && (
    <Select
      label="Judge"
      options={asOptions(judging.judges.map((row) => row.judge))}
      value={judge?.judge ?? ""}
      onChange={(name) => set({ judge: name })}
    />
  );
  return (
    <>
      {estimates.length > 0 && (
        <Card
          title="The judge’s figures, corrected by the people’s"
          actions={
            <>
              {choice}
              {groupings.length > 0 && (
                <Select
                  label="For each"
                  options={[["", "Nothing"], ...asOptions(groupings)]}
                  value={testOf(study).by}
                  onChange={(by) => setTest(study, { by })}
                />
              )}
            </>
          }
        >
          {judging.sample === "random" ? (
            <>
              {judge === judging.judges[0] && <p>{judging.estimates_reading}</p>}
              <Figure chart={estimateChart(estimates)} />
            </>
          ) : (
            <Note tone="warn">
              <p>{judging.estimates_reading}</p>
            </Note>
          )}
          <div class="row">
            <Button
              pressed={judging.sample === "random"}
              onClick={() => setTest(study, { sample: "random", sample_size })}
            >
              They were drawn at random
            </Button>
            <Button
              pressed={judging.sample === "picked"}
              onClick={() => setTest(study, { sample: "picked", sample_size })}
            >
              They were picked
            </Button>
          </div>
        </Card>
      )}
      {judge && judging.misses.length > 0 && (
        <Card
          title="Where it parts from unanimous people"
          actions={estimates.length === 0 && choice}
        >
          <p>
            “{judge.judge}” does so on {counted(judge.parts_from_unanimous, "item")}.{" "}
            {judge.confusion}{" "}
            {misses.length < judge.parts_from_unanimous && `${misses.length} are listed.`}
          </p>
          {misses.length > 0 && (
            <DataTable
              label="Where it parts from unanimous people"
              rows={misses}
              limit={6}
              columns={[
                {
                  title: "Item",
                  kind: misses.some((row) => row.text) ? "prose" : undefined,
                  cell: (row) => <span class="lines">{row.text || row.item}</span>,
                },
                { title: "The people", cell: (row) => `${row.people} (${row.votes})` },
                { title: "The judge", cell: (row) => row.answer },
              ]}
            />
          )}
        </Card>
      )}
    </>
  );
}
