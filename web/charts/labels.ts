import type { PlotOptions } from "@observablehq/plot";
import { type LabelCounts, labelColour } from "../colours";
import { count, estimate, fixed, percent } from "../format";
import type { Bin, CalibrationBin, LabelBalance, Overview, Summary } from "../python/answers";
import { type Chart, nameAxis } from "./chart";

const MOST_LABELS = 20;

const range = ({ p_from, p_to }: Bin): string => `${fixed(p_from)}–${fixed(p_to)}`;

interface Span {
  from: number;
  to: number;
  items: number;
  isFaint?: boolean;
}

const histogram = (spans: Span[], name: string, title: string, axis: string): Chart<Span> => ({
  name,
  title,
  table: {
    rows: spans,
    columns: [
      { title: axis, cell: ({ from, to }) => `${fixed(from)}–${fixed(to)}` },
      { title: "Items", figure: (span) => count(span.items) },
    ],
  },
  draw: ({ Plot, palette }) => ({
    height: 210,
    marginTop: 28,
    marginBottom: 42,
    marginLeft: 52,
    x: { label: axis, labelAnchor: "center", labelArrow: "none", ticks: 5 },
    y: { label: "Items", labelArrow: "none", ticks: 4, tickSize: 0, nice: true },
    marks: [
      Plot.gridY({ ticks: 4, stroke: palette.line, strokeOpacity: 1 }),
      Plot.rect(spans, {
        x1: "from",
        x2: "to",
        y1: 0,
        y2: "items",
        insetLeft: 1,
        insetRight: 1,
        fill: palette.accent,
        fillOpacity: (span: Span) => (span.isFaint ? 0.4 : 1),
      }),
    ],
  }),
});

/** How the items' scores, shares or probabilities are spread. */
export function spreadChart({ scores, confidence }: Overview, { kind, threshold }: Summary): Chart {
  if (scores.length > 0) {
    const spans = scores.map(({ score_from: from, score_to: to, items }) => ({ from, to, items }));
    return histogram(spans, "scores", "Items by their score", "Score");
  }
  const spans = confidence.map(({ p_from: from, p_to: to, items }) => ({
    from,
    to,
    items,
    isFaint: kind !== "opinion" && from < threshold - 1e-9,
  }));
  return kind === "opinion"
    ? histogram(
        spans,
        "shares",
        "Items by the expected share of their commonest label",
        "Share of votes",
      )
    : histogram(
        spans,
        "confidence",
        "Items by the probability of their label",
        "Probability of the label",
      );
}

export const balanceChart = (
  balance: LabelBalance[],
  counts: LabelCounts,
): Chart<LabelBalance> => ({
  name: "label-balance",
  title: "Items by label",
  table: {
    rows: balance,
    columns: [
      { title: "Label", cell: (row) => row.label },
      { title: "Items", figure: (row) => fixed(row.items, row.items % 1 ? 1 : 0) },
      { title: "Share", figure: (row) => percent(row.share) },
      { title: "Settled", figure: (row) => count(row.settled) },
      { title: "Judgments", figure: (row) => count(row.judgments) },
    ],
  },
  draw({ Plot, palette, width }): PlotOptions {
    const crowded = balance.length > MOST_LABELS;
    const rows = crowded
      ? balance.toSorted((a, b) => b.items - a.items).slice(0, MOST_LABELS)
      : balance;
    const axis = nameAxis(
      rows.map((row) => row.label),
      width / 3,
    );
    const y = (_: LabelBalance, position: number): number => position;
    const fill = (row: LabelBalance): string => labelColour(row.label, counts);
    const caption = `Items${crowded ? ` of the ${MOST_LABELS} commonest labels` : ""}`;
    return {
      height: 30 * rows.length + 48,
      marginLeft: axis.margin,
      marginRight: 48,
      marginBottom: 42,
      x: {
        label: `${caption} (solid: settled)`,
        labelAnchor: "center",
        labelArrow: "none",
        ticks: width / 130,
      },
      y: { type: "band", label: null, tickFormat: axis.name, tickSize: 0, padding: 0.3 },
      marks: [
        Plot.barX(rows, { x: "items", y, fill, fillOpacity: 0.35 }),
        Plot.barX(rows, { x: "settled", y, fill }),
        Plot.text(rows, {
          x: "items",
          y,
          text: (row: LabelBalance) => percent(row.share),
          textAnchor: "start",
          dx: 6,
          fill: palette.ink,
        }),
      ],
    };
  },
});

export const calibrationChart = (bins: CalibrationBin[]): Chart<CalibrationBin> => ({
  name: "calibration",
  title: "Measured accuracy against stated probability",
  table: {
    rows: bins,
    columns: [
      { title: "Probability", cell: range },
      { title: "Items checked", figure: (bin) => count(bin.items) },
      { title: "Mean probability", figure: (bin) => fixed(bin.p) },
      {
        title: "Share right",
        figure: (bin) => estimate(bin.accuracy, bin.accuracy_low, bin.accuracy_high),
      },
    ],
  },
  draw: ({ Plot, palette, width }) => ({
    width: Math.min(width, 480),
    height: 360,
    marginTop: 30,
    marginBottom: 44,
    x: { domain: [0, 1], label: "Stated probability", labelAnchor: "center", labelArrow: "none" },
    y: { domain: [0, 1], label: "Share found right", labelArrow: "none", tickSize: 0, ticks: 5 },
    marks: [
      Plot.gridY({ ticks: 5, stroke: palette.line, strokeOpacity: 1 }),
      Plot.line([0, 1], { x: (p: number) => p, y: (p: number) => p, strokeDasharray: "4 4" }),
      Plot.text(["as right as stated"], { x: 0.2, y: 0.2, textAnchor: "start", dx: 8, dy: 8 }),
      Plot.ruleX(bins, {
        x: "p",
        y1: "accuracy_low",
        y2: "accuracy_high",
        stroke: palette.accent,
        strokeWidth: 2,
      }),
      Plot.dot(bins, { x: "p", y: "accuracy", r: 4.5, fill: palette.accent }),
    ],
  }),
});
