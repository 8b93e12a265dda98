import type { JSX } from "preact";
import type { Chart } from "../charts/chart";
import { SaveChart } from "../charts/Figure";
import { count, percent } from "../format";
import type { Download, Report } from "../python/answers";
import { reportCharts, saveReport } from "../report/report";
import { useAnswer } from "../state/answer";
import { formPerStudy } from "../state/form";
import { complain, type Fitted } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead } from "../ui/blocks";
import { Button, Check, CopyButton, type Options, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { Downloads } from "../ui/Downloads";
import { LabelName } from "../ui/marks";
import { agreementArguments } from "./Agreement";

const choicesFor = formPerStudy({ keep: "all", format: "csv", pseudonyms: false, names: false });

const KEEPS: Options<string> = [
  ["all", "All items"],
  ["unanimous", "Unanimous items"],
  ["settled", "Settled items (above the threshold)"],
  ["ambiguous", "Ambiguous items"],
];
const FORMATS: Options<string> = [
  ["csv", "CSV"],
  ["jsonl", "JSON Lines"],
  ["xlsx", "Excel"],
];
const CONTENTS: Record<string, string> = {
  labels: "Each item’s label or score, with its interval and the votes",
  annotators: "Each annotator’s figures and verdict",
  votes: "The judgments alone, cleaned. A saved study holds everything",
  codebook: "The items most worth discussing",
  choices: "Each choice of each item, where an answer can hold several",
  groups: "Each group’s agreement and label shares",
  timeline: "Each annotator’s accuracy and pace in each period",
  summary: "Counts, alpha, the settings and the receipt",
  methods: "The methods paragraph",
  references: "Its references, as BibTeX",
  "agreement.tex": "The tables for a paper, as LaTeX",
  "agreement.md": "The same, as Markdown",
  agreement: "Alpha and raw agreement, a row for each question",
  coefficients: "Kappa, AC1 and the other coefficients of each question",
  resolved: "Each item’s answer to every question, where it is undisputed or decided",
};

export function Export(study: Fitted): JSX.Element {
  const { source } = study;
  const { names, keep } = choicesFor(study.lineage).values.value;
  const pseudonyms = !names;
  const answer = useAnswer<Report>("export.report", {
    ...agreementArguments(study),
    source,
    keep,
    pseudonyms,
  });
  return (
    <>
      <Lead title="Take the labels, the write-up and the figures with you." />
      <Dataset {...study} />
      <AgreementFiles {...study} />
      <Asked answer={answer}>
        {(report) => (
          <>
            <Card
              title="Methods paragraph"
              actions={<CopyButton text={report.methods}>Copy</CopyButton>}
            >
              <blockquote>{report.methods}</blockquote>
            </Card>
            <Shareable report={report} stale={answer.stale} lineage={study.lineage} />
          </>
        )}
      </Asked>
    </>
  );
}

function Dataset({ source, lineage, analysis }: Fitted): JSX.Element {
  const choices = choicesFor(lineage);
  const { keep, format, pseudonyms } = choices.values.value;
  const answer = useAnswer<Download>("export.curate", { source, keep, format, pseudonyms });
  return (
    <Card title="The dataset">
      <div class="fields roomy">
        {!["measurement", "opinion"].includes(analysis.summary.kind) && (
          <Select label="Keep" options={KEEPS} {...choices.bind("keep")} />
        )}
        <Select label="Format" options={FORMATS} {...choices.bind("format")} />
      </div>
      <Check label="Replace annotators’ names with pseudonyms" {...choices.bind("pseudonyms")} />
      <Asked answer={answer}>
        {({ reading, balance, files }) => (
          <>
            <p role="status">{reading}</p>
            {keep !== "all" && <Balance rows={balance} />}
            <Downloads
              files={described(files)}
              job="export.analysis_file"
              args={{ source, keep, pseudonyms }}
            />
          </>
        )}
      </Asked>
    </Card>
  );
}

function AgreementFiles(study: Fitted): JSX.Element {
  const { format, pseudonyms, names: showsNames } = choicesFor(study.lineage).values.value;
  const tables = ["agreement", "coefficients", "resolved"].map((name) => `${name}.${format}`);
  const names = ["agreement.tex", "agreement.md", ...tables];
  return (
    <Card title="Agreement tables">
      <Downloads
        files={described(names)}
        job="agreement.file"
        args={{
          ...agreementArguments(study),
          source: study.source,
          pseudonyms: pseudonyms || !showsNames,
        }}
      />
    </Card>
  );
}

const described = (names: string[]): [string, string?][] =>
  names.map((name) => [name, CONTENTS[name] ?? CONTENTS[name.split(".")[0] ?? ""]]);

function Balance({ rows }: { rows: Download["balance"] }): JSX.Element {
  return (
    <DataTable
      label="Label balance before and after the filter"
      rows={rows}
      limit={12}
      columns={[
        { title: "Label", cell: (row) => <LabelName label={row.label} /> },
        {
          title: "All items",
          figure: (row) => `${count(row.before)} (${percent(row.share_before)})`,
        },
        { title: "Kept", figure: (row) => `${count(row.after)} (${percent(row.share_after)})` },
      ]}
    />
  );
}

function Shareable({
  report,
  stale,
  lineage,
}: {
  report: Report;
  stale: boolean;
  lineage: symbol;
}): JSX.Element {
  const choices = choicesFor(lineage);
  return (
    <Card title="Report and figures">
      <p class="muted">
        The report is one HTML file that opens offline, prints well and runs no script. It quotes
        the items most worth discussing.
      </p>
      <div class="row">
        <Button
          look="button primary"
          disabled={stale}
          onClick={() => saveReport(report).catch(complain)}
        >
          report.html
        </Button>
        <Check label="Show annotators’ real names" {...choices.bind("names")} />
      </div>
      {!stale && (
        <DataTable
          label="Figures"
          rows={reportCharts(report)}
          columns={[
            { title: "Figure", cell: (chart: Chart) => chart.title },
            {
              title: "Download",
              figure: (chart) => (
                <span class="row end">
                  <SaveChart chart={chart} />
                </span>
              ),
            },
          ]}
        />
      )}
      <p class="small muted">Every other chart has its own links, beneath it.</p>
    </Card>
  );
}
