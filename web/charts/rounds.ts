import type { PlotOptions } from "@observablehq/plot";
import type { Palette } from "../colours";
import { count, estimate, percent, percentInterval } from "../format";
import type { BestOf, Round } from "../python/answers";
import type { Chart } from "./chart";

const LINES: [keyof Round, string, keyof Palette][] = [
  ["accuracy", "filter’s accuracy", "accent"],
  ["share_kept", "share kept", "warn"],
  ["alpha", "alpha", "muted"],
];
const ALONG = { labelAnchor: "center", labelArrow: "none", type: "point", padding: 0.3 } as const;
const UP = { labelArrow: "none", ticks: 5, tickSize: 0, zero: true, nice: true } as const;

export const roundsChart = (rows: Round[]): Chart<Round> => ({
  name: "rounds",
  title: "Agreement, share kept and the filter’s accuracy in each round",
  table: {
    rows,
    columns: [
      { title: "Round", cell: (row) => row.round },
      { title: "Candidates", figure: (row) => count(row.candidates) },
      { title: "Annotated", figure: (row) => count(row.annotated) },
      { title: "Alpha", figure: (row) => estimate(row.alpha, row.alpha_low, row.alpha_high) },
      { title: "Kept (unanimous)", figure: (row) => percent(row.share_kept) },
      {
        title: "Filter’s accuracy",
        figure: (row) =>
          `${percent(row.accuracy)} ${percentInterval(row.accuracy_low, row.accuracy_high)}`,
      },
      { title: "Baseline", figure: (row) => percent(row.baseline) },
    ],
  },
  draw: ({ Plot, palette }): PlotOptions => ({
    height: 260,
    marginTop: 34,
    marginBottom: 42,
    x: { ...ALONG, label: "Round", domain: rows.map((row) => row.round) },
    y: { ...UP, label: null },
    marks: [
      Plot.gridY({ ticks: 5, stroke: palette.line, strokeOpacity: 1 }),
      ...LINES.flatMap(([y, name, colour], place) => [
        Plot.line(rows, { x: "round", y, stroke: palette[colour], strokeWidth: 2 }),
        Plot.dot(rows, { x: "round", y, fill: palette[colour] }),
        Plot.text([name], {
          frameAnchor: "top-left",
          dx: 105 * place,
          dy: -28,
          fill: palette[colour],
        }),
      ]),
    ],
  }),
});

export const moderationChart = (rows: BestOf[]): Chart<BestOf> => ({
  name: "moderation",
  title: "Share of good responses for the best of n, with its 95% interval",
  table: {
    rows,
    columns: [
      { title: "Best of", cell: (row) => row.n },
      {
        title: "Share",
        figure: (row) => `${percent(row.share)} ${percentInterval(row.low, row.high)}`,
      },
    ],
  },
  draw: ({ Plot, palette }): PlotOptions => ({
    height: 260,
    marginTop: 28,
    marginBottom: 42,
    marginLeft: 46,
    x: { ...ALONG, label: "Responses to choose from" },
    y: { ...UP, label: "Good, by people’s labels", domain: [0, 1], tickFormat: "%" },
    marks: [
      Plot.gridY({ ticks: 5, stroke: palette.line, strokeOpacity: 1 }),
      Plot.areaY(rows, { x: "n", y1: "low", y2: "high", fill: palette.accent, fillOpacity: 0.14 }),
      Plot.line(rows, { x: "n", y: "share", stroke: palette.accent, strokeWidth: 2 }),
      Plot.dot(rows, { x: "n", y: "share", fill: palette.accent }),
    ],
  }),
});
