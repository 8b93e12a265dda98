// One self-contained HTML file, drawn with the page's own charts and tables.
import { type JSX, render } from "preact";
import { type Chart, onPaper } from "../charts/chart";
import {
  alphaChart,
  annotatorChart,
  estimateChart,
  groupChart,
  judgeChart,
  rankingChart,
} from "../charts/forest";
import { balanceChart, calibrationChart, spreadChart } from "../charts/labels";
import { periodChart } from "../charts/time";
import { count, estimate } from "../format";
import type { Report } from "../python/answers";
import { save } from "../save";
import baseStyles from "../styles/base.css" with { type: "text" };
import { Sentences } from "../ui/blocks";
import { DataTable, type TableProps } from "../ui/DataTable";
import { GroupTable } from "../views/Groups";
import reportStyles from "./report.css" with { type: "text" };

const POLICY = "default-src 'none'; style-src 'unsafe-inline'";
const MOST_ITEMS = 12;
const MOST_ROWS_UNFOLDED = 40;

function charts({
  analysis,
  agreement,
  comparison,
  judging,
  label_counts,
  thresholds,
}: Report): Record<string, Chart | false> {
  const { overview, summary, annotators, groups, timeline } = analysis;
  return {
    ranking: comparison !== null && rankingChart(comparison),
    judges: judging !== null && judgeChart(judging.judges),
    corrected:
      judging?.sample === "random" &&
      judging.estimates.length > 0 &&
      estimateChart(judging.estimates.filter((row) => row.judge === judging.judges[0]?.judge)),
    groups: groups !== null && groupChart(groups),
    time: !!timeline?.periods.some((row) => row.alpha !== null) && periodChart(timeline),
    alpha: alphaChart(agreement.table, thresholds),
    confidence: spreadChart(overview, summary),
    balance: summary.kind.includes("choice") && balanceChart(overview.balance, label_counts),
    calibration: summary.audit !== null && calibrationChart(summary.audit.calibration),
    ability: annotatorChart(annotators),
  };
}

export const reportCharts = (report: Report): Chart[] =>
  Object.values(charts(report)).filter((chart) => chart !== false);

export async function saveReport(report: Report): Promise<void> {
  const html = document.createElement("html");
  html.lang = "en";
  render(<Document {...report} />, html);
  for (const chart of reportCharts(report)) {
    html.querySelector(`[data-chart="${chart.name}"]`)?.append(await onPaper(chart));
  }
  // Made as elements here, the styles would be held to this page's own security policy.
  const styles = `<style>${baseStyles}${reportStyles}</style></head>`;
  save("report.html", `<!doctype html>${html.outerHTML.replace("</head>", () => styles)}`);
}

function WholeTable<Row>(props: TableProps<Row>): JSX.Element | null {
  const table = <DataTable {...props} limit={Infinity} />;
  if (props.rows.length <= MOST_ROWS_UNFOLDED) return props.rows.length > 0 ? table : null;
  return (
    <details>
      <summary>All {count(props.rows.length)} rows</summary>
      {table}
    </details>
  );
}

function Picture({ chart }: { chart?: Chart | false }): JSX.Element | null {
  if (!chart) return null;
  return (
    <>
      <figure>
        <figcaption>{chart.title}</figcaption>
        <div class="chart" data-chart={chart.name} />
      </figure>
      {!["confidence", "scores", "shares"].includes(chart.name) && (
        <WholeTable label={chart.title} {...chart.table} />
      )}
    </>
  );
}

function Document(report: Report): JSX.Element {
  const { overview, leads, codebook, summary, groups, timeline } = report.analysis;
  const { comparison, judging } = report;
  const { ranking, alpha, confidence, balance, calibration, ability, ...drawn } = charts(report);
  return (
    <>
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Annotation report</title>
      </head>
      <body>
        <main>
          <p class="muted">Annotation report{report.question && `: ${report.question}`}</p>
          <h1>{overview.headline}</h1>
          <p>{report.receipt.join(" ")}</p>
          <Sentences of={overview.caveats} />

          {comparison && (
            <>
              <h2>Systems</h2>
              <p>{comparison.headline}</p>
              <Picture chart={ranking} />
              <Sentences of={comparison.notes} />
            </>
          )}

          {judging && (
            <>
              <h2>Judges</h2>
              <p>{judging.headline}</p>
              <Picture chart={drawn.judges} />
              {drawn.corrected && <p>{judging.estimates_reading}</p>}
              <Picture chart={drawn.corrected} />
            </>
          )}
          {groups && (
            <>
              <h2>Groups of annotators</h2>
              <p>
                {groups.headline} {groups.test}
              </p>
              <Picture chart={drawn.groups} />
              <GroupTable {...groups} />
            </>
          )}
          {timeline && (
            <>
              <h2>Over time</h2>
              <p>
                {timeline.headline} {leads.changes}
              </p>
              <Picture chart={drawn.time} />
            </>
          )}

          <h2>Agreement</h2>
          <Picture chart={alpha} />
          {report.agreement.questions.map(({ question, alpha, notes, coefficients }) => (
            <section key={question}>
              <h3>{question ?? "All labels"}</h3>
              <p>{[alpha.reading, ...notes].join(" ")}</p>
              <WholeTable
                label={`Coefficients: ${question}`}
                rows={coefficients.filter(({ value }) => value !== null)}
                columns={[
                  { title: "Coefficient", cell: (row) => row.coefficient },
                  { title: "Value", figure: (row) => estimate(row.value, row.low, row.high, 3) },
                ]}
              />
            </section>
          ))}

          <h2>Labels</h2>
          <p>
            {leads.labels} {overview.expected_wrong}
          </p>
          <Picture chart={confidence} />
          <Picture chart={balance} />
          <p>{overview.blind_spot}</p>
          <Picture chart={calibration} />

          <h2>Annotators</h2>
          <p>
            {leads.annotators} {ability && leads.personnel}
          </p>
          <Picture chart={ability} />

          {summary.kind.includes("choice") && (
            <>
              <h2>Codebook</h2>
              <p>{leads.codebook}</p>
              <Sentences
                of={codebook.pairs.filter((pair) => pair.flagged).map((pair) => pair.reading)}
              />
              <WholeTable
                label="Items most worth discussing"
                rows={codebook.items.slice(0, MOST_ITEMS)}
                columns={[
                  { title: "Item", cell: (row) => row.text || row.item },
                  { title: "Votes", cell: (row) => row.votes },
                  { title: "Flagged", cell: (row) => (row.flagged ? "yes" : "no") },
                ]}
              />
            </>
          )}

          <h2>Methods</h2>
          <p>
            {report.methods} {comparison?.methods} {judging?.methods}
          </p>
          <p class="small muted">Made with howsure {report.version}. Intervals are 95%.</p>
        </main>
      </body>
    </>
  );
}
