// Which system is better.
import type { JSX } from "preact";
import { Figure } from "../charts/Figure";
import { rankingChart } from "../charts/forest";
import { count, estimate, fixed } from "../format";
import type { Comparison } from "../python/answers";
import { type Answer, useAnswer } from "../state/answer";
import { workOn } from "../state/source";
import { reviseWork, type Study, updating, wanted } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, More, Sentences, Tag } from "../ui/blocks";
import { asOptions, CopyButton, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { Downloads } from "../ui/Downloads";
import { ScaleQuestion } from "./ScaleQuestion";

const FILES = {
  "ranking.tex": "The table, as LaTeX",
  "ranking.md": "The same, as Markdown",
  "ranking.bib": "The references of the methods sentences",
  "systems.csv": "Each system’s score, interval and ranks",
  "pairs.csv": "The difference between every two",
};
const MOST_ON_OVERVIEW = 12;

function useComparison({ source, reading }: Study): Answer<Comparison> {
  const isNamed = workOn(source, reading.question).ranking.by || reading.systems.length > 0;
  return useAnswer("systems.compare", isNamed ? { source } : undefined, 0);
}

/** The top of the ranking, for the Overview. */
export function RankingCard(study: Study): JSX.Element {
  return (
    <Card title="Which system is better" actions={<a href="#systems">The whole ranking</a>}>
      <Asked answer={useComparison(study)}>
        {(own) => (
          <>
            <p>{own.headline}</p>
            <Figure
              chart={rankingChart({ ...own, systems: own.systems.slice(0, MOST_ON_OVERVIEW) })}
            />
            {own.systems.length > MOST_ON_OVERVIEW && (
              <p class="small muted">
                The first {MOST_ON_OVERVIEW} of {count(own.systems.length)} systems.
              </p>
            )}
          </>
        )}
      </Asked>
    </Card>
  );
}

export function Systems(study: Study): JSX.Element {
  const { systems, groupings, labels, level, question } = study.reading;
  const { ranking } = workOn(wanted.value ?? study.source, question);
  const bind = (name: keyof typeof ranking): { value: string; onChange(value: string): void } => ({
    value: ranking[name],
    onChange: (value) =>
      reviseWork(question, (work) => {
        const next = { ...work.ranking, [name]: value };
        return { ranking: next.by === next.prompt_column ? { ...next, prompt_column: "" } : next };
      }),
  });
  const answer = useComparison(study);
  const isNamed = ranking.by || systems.length > 0;
  const isPreference = systems.length > 1;
  const others = groupings.filter((name) => !systems.includes(name));
  const found = answer.value?.prompt_column ?? "nothing";
  return (
    <div class="view" aria-busy={updating.value}>
      <Lead title={answer.value?.headline ?? "Which system is better?"} />
      <ScaleQuestion {...study} />
      <div class="fields roomy">
        {!isPreference && (
          <Select
            label="Systems are named by"
            options={[["", systems[0] ?? "Choose a column…"], ...asOptions(others)]}
            {...bind("by")}
          />
        )}
        <Select
          label="Systems share a prompt by"
          options={[
            ["", ranking.prompt_column || !answer.value ? "Automatic" : `Automatic (${found})`],
            ["none", "Nothing"],
            ...asOptions(others.filter((name) => name !== ranking.by)),
          ]}
          {...bind("prompt_column")}
        />
        {!isPreference && level === "nominal" && (
          <Select
            label="Rank by the share of"
            options={[["", "Automatic"], ...asOptions(labels)]}
            {...bind("label")}
          />
        )}
        {!isPreference && (
          <Select
            label="Better scores are"
            options={[["", "Automatic"], ...asOptions(["higher", "lower"])]}
            {...bind("better")}
          />
        )}
      </div>
      {isNamed && <Asked answer={answer}>{(own) => <Ranking {...own} study={study} />}</Asked>}
    </div>
  );
}

function Ranking({ study, ...own }: Comparison & { study: Study }): JSX.Element {
  const chart = rankingChart(own);
  return (
    <>
      <Card title="The ranking">
        <Figure chart={chart} tabled />
        <DataTable label="The ranking" {...chart.table} />
        <Sentences of={[own.what_it_takes, ...own.notes].filter(Boolean)} />
        <More title="Every two systems">
          <DataTable
            label="Every two systems"
            rows={own.pairs}
            columns={[
              { title: "System", cell: (row) => row.system },
              { title: "Ahead of", cell: (row) => row.other },
              { title: "By", figure: (row) => estimate(row.difference, row.low, row.high) },
              {
                title: "Corrected p",
                figure: ({ p_adjusted: p }) => (p < 0.001 ? "<0.001" : fixed(p, 3)),
              },
              {
                title: "Told apart",
                cell: (row) => (row.different ? <Tag tone="good">yes</Tag> : <Tag>no</Tag>),
              },
              {
                title: `More ${own.prompt_column ? "prompts" : "items"} needed`,
                figure: (row) => !row.different && count(row.more_items),
              },
            ]}
          />
        </More>
      </Card>
      <Card title="For a paper" actions={<CopyButton text={own.methods}>Copy</CopyButton>}>
        <blockquote>{own.methods}</blockquote>
        <Downloads
          files={Object.entries(FILES)}
          job="systems.file"
          args={{ source: study.source }}
        />
      </Card>
    </>
  );
}
