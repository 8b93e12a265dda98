// Figures from one period to the next.
import type { PlotOptions } from "@observablehq/plot";
import { count, estimate, fixed, percent } from "../format";
import type { Period, Stint, Timeline } from "../python/answers";
import { type Canvas, type Chart, nameAxis } from "./chart";

const MOST_NAMED = 4;
/** Fewer judgments than this give a point that is mostly noise. */
export const FEWEST_DRAWN = 10;

function frame({ width }: Canvas, periods: Period[], label: string): PlotOptions {
  const axis = nameAxis(
    periods.map((row) => row.period),
    120,
  );
  const slanted = axis.margin * periods.length > width - 90;
  return {
    height: 260 + (slanted ? axis.margin * 0.6 : 0),
    marginTop: 28,
    marginLeft: slanted ? Math.max(48, axis.margin * 0.7) : 48,
    marginBottom: slanted ? axis.margin * 0.7 + 14 : 30,
    x: {
      type: "point",
      domain: [...periods.keys()],
      tickFormat: axis.name,
      tickRotate: slanted ? -40 : 0,
      label: null,
      padding: 0.3,
    },
    y: { label, labelArrow: "none", ticks: 5, tickSize: 0, nice: true, zero: true },
  };
}

export const periodChart = ({ periods }: Timeline): Chart<Period> => ({
  name: "agreement-over-time",
  title: "Agreement in each period, with its 95% interval",
  table: {
    rows: periods,
    columns: [
      { title: "From", cell: (row) => row.period },
      { title: "Judgments", figure: (row) => count(row.judgments) },
      {
        title: "Alpha, against all others’ judgments",
        figure: (row) => estimate(row.alpha, row.alpha_low, row.alpha_high),
      },
    ],
  },
  draw(canvas): PlotOptions {
    const { Plot, palette } = canvas;
    const x = (_: Period, position: number): number => position;
    return {
      ...frame(canvas, periods, "Alpha"),
      marks: [
        Plot.gridY({ ticks: 5, stroke: palette.line, strokeOpacity: 1 }),
        Plot.areaY(periods, {
          x,
          y1: "alpha_low",
          y2: "alpha_high",
          fill: palette.accent,
          fillOpacity: 0.14,
        }),
        Plot.line(periods, { x, y: "alpha", stroke: palette.accent, strokeWidth: 2 }),
        Plot.dot(periods, { x, y: "alpha", fill: palette.accent }),
      ],
    };
  },
});

export const peopleOverTime = (
  { periods, annotators: rows }: Timeline,
  changed: string[],
  y: "accuracy" | "seconds",
): Chart<Stint> => ({
  name: `${y}-over-time`,
  title: `Each annotator’s ${y === "accuracy" ? y : "seconds an item"} in each period`,
  table: {
    rows,
    columns: [
      { title: "Annotator", cell: (row) => row.annotator },
      { title: "From", cell: (row) => row.period },
      { title: "Judgments", figure: (row) => count(row.judgments) },
      y === "accuracy"
        ? { title: "Accuracy", figure: (row) => percent(row.accuracy) }
        : { title: "Seconds", figure: (row) => fixed(row.seconds, 1) },
    ],
  },
  draw(canvas): PlotOptions {
    const { Plot, palette } = canvas;
    const x = (row: Stint): number => periods.findIndex(({ period }) => period === row.period);
    const drawn = rows.filter((row) => row.judgments >= FEWEST_DRAWN);
    const marked = rows.filter((row) => changed.includes(row.annotator));
    const last =
      changed.length > MOST_NAMED
        ? []
        : changed.flatMap((name) => marked.findLast((row) => row.annotator === name) ?? []);
    const names = nameAxis(
      last.map((row) => String(row.annotator)),
      160,
    );
    const base = frame(
      canvas,
      periods,
      y === "accuracy" ? "Accuracy, by the labels" : "Seconds an item",
    );
    return {
      ...base,
      y: { ...base.y, tickFormat: y === "accuracy" ? "%" : undefined },
      marks: [
        Plot.gridY({ ticks: 5, stroke: palette.line, strokeOpacity: 1 }),
        Plot.line(drawn, { x, y, z: "annotator", stroke: palette.muted, strokeOpacity: 0.35 }),
        Plot.dot(drawn, { x, y, r: 2, fill: palette.muted, fillOpacity: 0.35 }),
        Plot.line(marked, { x, y, z: "annotator", stroke: palette.bad, strokeWidth: 2.5 }),
        Plot.text(last, {
          x,
          y,
          text: (_: Stint, place: number) => names.name(place),
          fill: palette.bad,
          textAnchor: "end",
          dy: 14,
        }),
      ],
    };
  },
});
