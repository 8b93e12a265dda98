import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Figure } from "../charts/Figure";
import { annotatorChart } from "../charts/forest";
import { confusionChart } from "../charts/matrices";
import { count, estimate, percent, probability } from "../format";
import type { Annotator, AnnotatorDetail } from "../python/answers";
import { useAnswer } from "../state/answer";
import { formPerStudy } from "../state/form";
import type { Source } from "../state/source";
import { type Fitted, isRated, updating } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, Note, Tag } from "../ui/blocks";
import { asOptions, Button, Input, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { Dialog } from "../ui/Dialog";
import { LabelName, VERDICT_TONES, WarmUpMeter } from "../ui/marks";
import { searchable } from "../ui/sorting";
import { Copies } from "./AnnotatorOptions";
import { ScaleQuestion } from "./ScaleQuestion";

const WORTH_SEARCHING = 15;

const filtersFor = formPerStudy({ search: "", verdict: "" });

const RATER_KINDS: Record<Annotator["verdict"], string> = {
  reliable: "Consistent",
  mixed: "Partly consistent",
  chance: "Hardly following the items",
  inverted: "Using the scale upside down",
  too_little_data: "No verdict",
};

export function Annotators(study: Fitted): JSX.Element {
  const { source, analysis } = study;
  const { annotators, leads, summary } = analysis;
  const [opened, setOpened] = useState<string>();
  const { values, bind } = filtersFor(study.lineage);
  const { search, verdict } = values.value;
  const chart = useMemo(() => annotatorChart(annotators), [annotators]);
  const rows = chart ? chart.table.rows : annotators;
  const rated = isRated(summary.kind);
  // A rater's verdict goes on to say how harsh they are, which few share.
  const kindOf = (row: Annotator): string => (rated ? RATER_KINDS[row.verdict] : row.verdict_name);
  const verdicts = [...new Set(rows.map(kindOf))];
  const shown = verdicts.includes(verdict) ? verdict : "";
  const found = useMemo(
    () =>
      rows.filter(
        (row) =>
          (!shown || kindOf(row) === shown) &&
          searchable(row.annotator).includes(searchable(search)),
      ),
    [rows, search, shown],
  );
  const filters = (
    <>
      <Select
        bare
        label="Verdict"
        options={[["", "Any verdict"], ...asOptions(verdicts)]}
        value={shown}
        onChange={bind("verdict").onChange}
      />
      <Input
        bare
        kind="search"
        label="Search annotators"
        placeholder="Search"
        {...bind("search")}
      />
    </>
  );
  return (
    <div class="view" aria-busy={updating.value}>
      <Lead title={leads.annotators} />
      <ScaleQuestion {...study} />
      {leads.changes && (
        <Note>
          <p>{leads.changes}</p>
        </Note>
      )}
      {leads.copies && <Copies note={leads.copies} />}
      {chart ? (
        <>
          {leads.personnel && (
            <Note tone="warn">
              <p>{leads.personnel}</p>
            </Note>
          )}
          <Card title={rated ? "Severity" : "Ability"}>
            {rated && (
              <p class="muted">
                Severity is how far below the average rater someone rates the same item. Consistency
                is how closely their ratings follow the items, from 0 to 1.
              </p>
            )}
            {!rated && (
              <p class="muted">
                Ability is how far someone does better than guessing: 0 is chance. A reliable
                annotator clearly knows the answer more often than not, and a partly reliable one
                beats guessing. Read the bar, and not only the dot.
              </p>
            )}
            <Figure chart={chart} tabled />
          </Card>
        </>
      ) : (
        !summary.warm_up.ready && <WarmUpMeter warmUp={summary.warm_up} />
      )}
      {annotators.length > 0 && (
        <Card title="Each annotator" actions={annotators.length > WORTH_SEARCHING && filters}>
          <AnnotatorTable
            rows={found}
            figures={chart ? (rated ? "ratings" : "choices") : undefined}
            onOpen={setOpened}
          />
        </Card>
      )}
      {opened !== undefined && (
        <AnnotatorDialog annotator={opened} source={source} onClose={() => setOpened(undefined)} />
      )}
    </div>
  );
}

function AnnotatorTable(props: {
  rows: Annotator[];
  figures?: "choices" | "ratings";
  onOpen(name: string): void;
}): JSX.Element {
  return (
    <DataTable
      label="Annotators"
      rows={props.rows}
      columns={[
        {
          title: "Annotator",
          sortBy: (row) => row.annotator,
          cell: ({ annotator }) => (
            <Button look="link" onClick={() => props.onOpen(annotator)}>
              <span class="clipped">{annotator}</span>
            </Button>
          ),
        },
        props.rows.some((row) => row.group) && {
          title: "Group",
          cell: (row) => row.group,
          sortBy: (row) => row.group,
        },
        {
          title: "Judgments",
          figure: (row) => count(row.judgments),
          sortBy: (row) => row.judgments,
        },
        props.figures === "choices" && {
          title: "Ability",
          figure: (row) => estimate(row.ability, row.ability_low, row.ability_high),
          sortBy: (row) => row.ability,
        },
        props.figures === "choices" && {
          title: "Accuracy",
          figure: (row) => estimate(row.accuracy, row.accuracy_low, row.accuracy_high),
          sortBy: (row) => row.accuracy,
        },
        props.figures === "ratings" && {
          title: "Severity",
          figure: (row) => estimate(row.severity, row.severity_low, row.severity_high),
          sortBy: (row) => row.severity ?? null,
        },
        props.figures === "ratings" && {
          title: "Consistency",
          figure: (row) => estimate(row.consistency, row.consistency_low, row.consistency_high),
          sortBy: (row) => row.consistency ?? null,
        },
        {
          title: "Verdict",
          sortBy: (row) => row.verdict_name,
          cell: (row) => (
            <>
              <Tag tone={VERDICT_TONES[row.verdict]}>{row.verdict_name}</Tag>{" "}
              {row.kind === "machine" && <Tag>machine</Tag>}{" "}
              {row.changed_at && <Tag tone="warn">Since {row.changed_at}</Tag>}{" "}
              {row.copy_of !== null && <Tag tone="warn">Copy of {row.copy_of}</Tag>}
            </>
          ),
        },
        props.rows.some((row) => row.same_answer ?? row.confusion) && {
          title: "Habits",
          kind: "prose",
          cell: (row) =>
            row.same_answer === null ? (
              row.confusion
            ) : (
              <>
                Nearly always answers <LabelName label={row.same_answer} />
              </>
            ),
        },
      ]}
    />
  );
}

function AnnotatorDialog(props: {
  annotator: string;
  source: Source;
  onClose(): void;
}): JSX.Element {
  const { annotator, source } = props;
  const answer = useAnswer<AnnotatorDetail>("study.annotator", { source, annotator });
  return (
    <Dialog title={`Annotator ${annotator}`} onClose={props.onClose}>
      <Asked answer={answer}>
        {({ reading, confusions, usage, misses, note }) => (
          <>
            <p>{reading}</p>
            {confusions.length > 0 && <Figure chart={confusionChart(confusions)} />}
            <p class="small muted">{note}</p>
            {usage.length > 0 && (
              <DataTable
                label="Use of each label"
                rows={usage}
                limit={10}
                columns={[
                  { title: "Label", cell: (row) => <LabelName label={row.label} /> },
                  { title: "Judgments", figure: (row) => count(row.judgments) },
                  { title: "Their share", figure: (row) => percent(row.share) },
                  { title: "The crowd’s", figure: (row) => percent(row.crowd_share) },
                ]}
              />
            )}
            {misses.length > 0 && <Misses rows={misses} />}
          </>
        )}
      </Asked>
    </Dialog>
  );
}

function Misses({ rows }: { rows: AnnotatorDetail["misses"] }): JSX.Element {
  const title = "Where they most clearly part from the label";
  return (
    <>
      <h3>{title}</h3>
      <DataTable
        label={title}
        rows={rows}
        limit={8}
        columns={[
          {
            title: "Item",
            kind: rows.some((row) => row.text) ? "prose" : undefined,
            cell: ({ item, text }) => (
              <>
                <span class="clipped">{item}</span>
                <span class="lines">{text}</span>
              </>
            ),
          },
          { title: "They said", cell: (row) => <LabelName label={row.vote} /> },
          { title: "The label", cell: (row) => <LabelName label={row.label} /> },
          rows.some((row) => row.p !== null) && {
            title: "Probability",
            figure: (row) => probability(row.p),
          },
        ]}
      />
    </>
  );
}
