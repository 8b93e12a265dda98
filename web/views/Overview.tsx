import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Figure } from "../charts/Figure";
import { balanceChart, spreadChart } from "../charts/labels";
import { count, fixed, interval, percent } from "../format";
import type { Agreement, Analysis, Reading, Step } from "../python/answers";
import { useAnswer } from "../state/answer";
import { isAllGold, isExample, isRated, type Study, updating } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, Note, Sentences, Stat, Tag } from "../ui/blocks";
import { DataTable } from "../ui/DataTable";
import { ALPHA_TONES, LabelName, WarmUpMeter } from "../ui/marks";
import { agreementArguments, QuestionTable } from "./Agreement";
import { Copies } from "./AnnotatorOptions";
import { ReceiptCard } from "./Receipt";
import { ScaleQuestion } from "./ScaleQuestion";
import { RankingCard } from "./Systems";
import { Unfitted } from "./Unfitted";

const MOST_STEPS = 3;

export function Overview(study: Study): JSX.Element {
  const { reading, analysis, items } = study;
  return (
    <div class="view" aria-busy={items && updating.value}>
      {analysis ? (
        <Lead title={analysis.overview.headline}>
          <Sentences of={[analysis.leads.changes, ...analysis.overview.caveats].filter(Boolean)} />
        </Lead>
      ) : (
        <Unfitted title={reading.receipt.summary} />
      )}
      {isExample(study.source) && (
        <Note>
          <p>This study is synthetic: howsure’s simulator made its annotators and their labels.</p>
        </Note>
      )}
      <ScaleQuestion {...study} />
      {analysis?.leads.copies && <Copies note={analysis.leads.copies} />}
      <Counts {...study} />
      {reading.systems.length > 0 && analysis && <RankingCard {...study} />}
      {analysis?.summary.warm_up.ready === false && (
        <WarmUpMeter warmUp={analysis.summary.warm_up} />
      )}
      {analysis && <Steps rows={analysis.overview.steps} />}
      {analysis &&
        (reading.kind.includes("choice") ? (
          <Findings analysis={analysis} reading={reading} />
        ) : (
          <Scores {...analysis} />
        ))}
      {reading.questions.length > 1 && <AgreementCard {...study} />}
      <ReceiptCard {...study} />
    </div>
  );
}

function Counts({ reading, analysis }: Study): JSX.Element {
  const { alpha, annotators } = reading;
  const settled = analysis?.overview.status.find(({ status }) => status === "settled");
  return (
    <dl class="card stats">
      <Stat name="Items" value={count(reading.items)} />
      <Stat
        name={
          annotators.length > 0 &&
          annotators.every((name) => Object.hasOwn(reading.receipt.machines, name))
            ? "Models"
            : "Annotators"
        }
        value={annotators.length ? count(annotators.length) : "Not named"}
      />
      <Stat name="Judgments" value={count(reading.judgments)} />
      {reading.kind.includes("choice") && !isAllGold(analysis) && (
        <Stat name="Settled labels" value={analysis ? count(settled?.items ?? 0) : "…"} />
      )}
      <Stat
        name={alpha.as_rating ? "Alpha as categories" : "Agreement (alpha)"}
        value={alpha.value === null ? "Undefined" : fixed(alpha.value, 3)}
      >
        {interval(alpha.low, alpha.high, 3)}{" "}
        {alpha.verdict in ALPHA_TONES && (
          <Tag tone={ALPHA_TONES[alpha.verdict]}>{alpha.verdict}</Tag>
        )}
      </Stat>
      {alpha.as_rating && (
        <Stat name="Alpha as ratings" value={fixed(alpha.as_rating.value, 3)}>
          {interval(alpha.as_rating.low, alpha.as_rating.high, 3)}
        </Stat>
      )}
    </dl>
  );
}

function AgreementCard(study: Study): JSX.Element {
  const { analysis } = study;
  // The other questions wait for the fit, which matters more.
  const ready = analysis !== undefined || !updating.value;
  const answer = useAnswer<Agreement>(
    "agreement.summary",
    ready ? agreementArguments(study) : undefined,
  );
  return (
    <Card
      title="Agreement on each question"
      actions={<a href="#agreement">Why it is what it is</a>}
    >
      <Asked answer={answer}>{({ table }) => <QuestionTable rows={table} study={study} />}</Asked>
    </Card>
  );
}

const span = (low: string, high: string): string => (low === high ? low : `${low} to ${high}`);

function Findings({ analysis, reading }: { analysis: Analysis; reading: Reading }): JSX.Element {
  const { overview, summary } = analysis;
  const isEstimated = overview.confidence.some(({ items }) => items > 0);
  const [confidence, balance] = useMemo(
    () => [spreadChart(overview, summary), balanceChart(overview.balance, reading.label_counts)],
    [analysis],
  );
  return (
    <>
      <div class="columns">
        {isEstimated && (
          <Card title="How sure the labels are" actions={<a href="#labels">See every label</a>}>
            <p>{overview.expected_wrong}</p>
            <Figure chart={confidence} />
          </Card>
        )}
        <Card title="What the labels are">
          <Figure chart={balance} />
          <ul class="bullets small muted">
            {overview.status
              .filter(({ items }) => items > 0)
              .map(({ name, items, meaning }) => (
                <li key={name}>
                  <strong>
                    {name}: {count(items)}.
                  </strong>{" "}
                  {meaning}
                </li>
              ))}
          </ul>
        </Card>
      </div>
      {overview.weakest_label && (
        <Card title="Errors to expect for each label">
          <DataTable
            label="Errors to expect for each label"
            rows={summary.by_label.filter((row) => row.items + row.expected_missed >= 0.5)}
            limit={10}
            columns={[
              { title: "Label", cell: (row) => <LabelName label={row.label} /> },
              { title: "Items given it", figure: (row) => count(row.items) },
              { title: "Wrongly given", figure: (row) => count(row.expected_wrong) },
              { title: "Missed", figure: (row) => count(row.expected_missed) },
              { title: "Found (recall)", figure: (row) => percent(row.recall) },
              {
                title: "Its range",
                figure: (row) => span(percent(row.recall_low), percent(row.recall_high)),
              },
            ]}
          />
        </Card>
      )}
      {(isEstimated || summary.audit) && (
        <Note>
          <div class="row apart">
            <p>{overview.blind_spot}</p>
            <a class="button" href="#audit">
              {summary.audit ? "See the audit" : "Audit a sample"}
            </a>
          </div>
        </Note>
      )}
    </>
  );
}

function Scores({ overview, summary }: Analysis): JSX.Element {
  const chart = useMemo(() => spreadChart(overview, summary), [overview]);
  const figure = isRated(summary.kind) ? "score" : "share";
  return (
    <Card title={`The items’ ${figure}s`} actions={<a href="#labels">See every {figure}</a>}>
      <p>
        {overview.expected_wrong} {overview.blind_spot}
      </p>
      <Figure chart={chart} />
    </Card>
  );
}

function Steps({ rows }: { rows: Step[] }): JSX.Element {
  return (
    <Card title="What to do next">
      <ol class="steps">
        {rows.slice(0, MOST_STEPS).map(({ view, title, why }) => (
          <li key={title}>
            <a href={`#${view}`}>{title}</a>
            <p class="muted">{why}</p>
          </li>
        ))}
      </ol>
    </Card>
  );
}
