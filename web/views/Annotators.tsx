import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Figure } from "../charts/Figure";
import { abilityChart } from "../charts/forest";
import { confusionChart } from "../charts/matrices";
import { count, estimate, percent } from "../format";
import type { Annotator, AnnotatorDetail } from "../python/answers";
import { useAnswer } from "../state/answer";
import type { Source } from "../state/source";
import { type Fitted, updating } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, Note, Tag } from "../ui/blocks";
import { Button, Input } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { Dialog } from "../ui/Dialog";
import { LabelName, VERDICT_TONES, WarmUpMeter } from "../ui/marks";
import { searchable } from "../ui/sorting";

const WORTH_SEARCHING = 15;

export function Annotators({ source, analysis }: Fitted): JSX.Element {
  const { annotators, leads, summary } = analysis;
  const [opened, setOpened] = useState<string>();
  const [search, setSearch] = useState("");
  const chart = useMemo(() => abilityChart(annotators), [annotators]);
  const found = useMemo(
    () => chart.table.rows.filter((row) => searchable(row.annotator).includes(searchable(search))),
    [chart, search],
  );
  const scored = annotators.some(({ ability }) => ability !== null);
  const searchBox = (
    <Input
      bare
      kind="search"
      label="Search annotators"
      placeholder="Search"
      value={search}
      onChange={setSearch}
    />
  );
  return (
    <div class="view" aria-busy={updating.value}>
      <Lead title={leads.annotators} />
      {scored ? (
        <>
          <Note tone="warn">
            <p>{leads.personnel}</p>
          </Note>
          <Card title="Ability">
            <Figure chart={chart} tabled />
          </Card>
        </>
      ) : (
        <WarmUpMeter warmUp={summary.warm_up} />
      )}
      {annotators.length > 0 && (
        <Card title="Each annotator" actions={annotators.length > WORTH_SEARCHING && searchBox}>
          <AnnotatorTable rows={found} scored={scored} onOpen={setOpened} />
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
  scored: boolean;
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
        {
          title: "Judgments",
          figure: (row) => count(row.judgments),
          sortBy: (row) => row.judgments,
        },
        props.scored && {
          title: "Ability",
          figure: (row) => estimate(row.ability, row.ability_low, row.ability_high),
          sortBy: (row) => row.ability,
        },
        props.scored && {
          title: "Accuracy",
          figure: (row) => estimate(row.accuracy, row.accuracy_low, row.accuracy_high),
          sortBy: (row) => row.accuracy,
        },
        {
          title: "Verdict",
          sortBy: (row) => row.verdict_name,
          cell: (row) => <Tag tone={VERDICT_TONES[row.verdict]}>{row.verdict_name}</Tag>,
        },
        {
          title: "Habits",
          kind: "prose",
          cell: (row) =>
            row.same_answer === null ? (
              row.confusion
            ) : (
              <>
                Always answers <LabelName label={row.same_answer} />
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
    <Dialog title={annotator} onClose={props.onClose}>
      <Asked answer={answer}>
        {({ reading, confusions, usage, note }) => (
          <>
            <p>{reading}</p>
            {confusions.length > 0 && <Figure chart={confusionChart(confusions)} />}
            <p class="small muted">{note}</p>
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
          </>
        )}
      </Asked>
    </Dialog>
  );
}
