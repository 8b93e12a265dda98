import type { PlotOptions } from "@observablehq/plot";
import type { Palette } from "../colours";
import { count, estimate, fixed, percent, percentInterval } from "../format";
import type { CurvePoint, Plan, PlanRow, Reliability } from "../python/answers";
import type { Chart } from "./chart";

export const precisionChart = (plan: Plan): Chart<PlanRow> => ({
  name: "plan-precision",
  title: "Width of alpha’s interval against annotators per item",
  table: {
    rows: plan.rows,
    marked: (row) => row.annotators_per_item === plan.recommended,
    columns: [
      {
        title: "Annotators per item",
        cell: ({ annotators_per_item: annotators }) =>
          annotators !== plan.recommended
            ? annotators
            : `${annotators} (${plan.choice === null && plan.raters === null ? "recommended" : "meets the target width"})`,
      },
      { title: "Alpha", figure: (row) => estimate(row.alpha, row.alpha_low, row.alpha_high, 3) },
      { title: "Width", figure: (row) => estimate(row.width, row.width_low, row.width_high, 3) },
      plan.curves.length > 0 && {
        title: "Majority accuracy",
        figure: (row) => percent(row.majority_accuracy, 1),
      },
      { title: "Judgments", figure: (row) => count(row.judgments) },
      plan.rows[0]?.cost != null && { title: "Cost", figure: (row) => fixed(row.cost) },
    ],
  },
  draw({ Plot, palette }): PlotOptions {
    const x = "annotators_per_item";
    const chosen = plan.rows.filter((row) => row[x] === plan.recommended);
    const ticks = plan.rows.length <= 12 ? plan.rows.map((row) => row[x]) : 8;
    return {
      height: 280,
      marginTop: 30,
      marginBottom: 44,
      marginLeft: 46,
      x: {
        label: "Annotators per item",
        labelAnchor: "center",
        labelArrow: "none",
        inset: 16,
        ticks,
        tickFormat: "d",
      },
      y: {
        label: "Width of alpha’s 95% interval",
        labelArrow: "none",
        zero: true,
        nice: true,
        ticks: 5,
        tickSize: 0,
      },
      marks: [
        Plot.gridY({ ticks: 5, stroke: palette.line, strokeOpacity: 1 }),
        Plot.areaY(plan.rows, {
          x,
          y1: "width_low",
          y2: "width_high",
          fill: palette.accent,
          fillOpacity: 0.14,
        }),
        Plot.ruleY([plan.target_ci], { strokeDasharray: "4 4" }),
        Plot.text(["target"], { y: plan.target_ci, frameAnchor: "right", dy: -9 }),
        Plot.line(plan.rows, { x, y: "width", stroke: palette.accent, strokeWidth: 2 }),
        Plot.dot(plan.rows, { x, y: "width", fill: palette.accent }),
        Plot.dot(chosen, { x, y: "width", r: 8, stroke: palette.ink }),
      ],
    };
  },
});

export const reliabilityChart = (plan: Plan): Chart<Reliability> => ({
  name: "plan-reliability",
  title: "Reliability of an item’s mean rating against raters per item",
  table: {
    rows: plan.reliability,
    marked: (row) => row.raters === plan.raters,
    columns: [
      { title: "Raters per item", cell: (row) => row.raters },
      {
        title: "Reliability",
        figure: (row) => estimate(row.reliability, row.reliability_low, row.reliability_high),
      },
      { title: "Ratings", figure: (row) => count(row.judgments) },
      plan.reliability[0]?.cost != null && { title: "Cost", figure: (row) => fixed(row.cost) },
    ],
  },
  draw({ Plot, palette }): PlotOptions {
    const [rows, x, y] = [plan.reliability, "raters", "reliability"];
    return {
      height: 280,
      marginTop: 30,
      marginBottom: 44,
      x: {
        label: "Raters per item",
        labelAnchor: "center",
        labelArrow: "none",
        inset: 16,
        tickFormat: "d",
      },
      y: {
        label: "Reliability of the mean",
        labelArrow: "none",
        domain: [0, 1],
        tickSize: 0,
        ticks: 5,
      },
      marks: [
        Plot.gridY({ ticks: 5, stroke: palette.line, strokeOpacity: 1 }),
        Plot.areaY(rows, {
          x,
          y1: "reliability_low",
          y2: "reliability_high",
          fill: palette.accent,
          fillOpacity: 0.14,
        }),
        Plot.line(rows, { x, y, stroke: palette.accent, strokeWidth: 2 }),
        Plot.dot(rows, { x, y, fill: palette.accent }),
        Plot.dot(
          rows.filter((row) => row.raters === plan.raters),
          { x, y, r: 8, stroke: palette.ink },
        ),
      ],
    };
  },
});

const STRATEGY_LOOKS: Record<CurvePoint["strategy"], [keyof Palette, string?]> = {
  majority: ["muted", "2 3"],
  model: ["warn", "7 3"],
  adaptive: ["accent"],
};
const LEGEND_ROW_PX = 18;
const LEGEND_STROKE = {
  shape: "spike",
  r: 0.01,
  rotate: -90,
  length: 28,
  anchor: "start",
} as const;

export const costChart = (plan: Plan): Chart<CurvePoint> => ({
  name: "plan-accuracy",
  title: "Expected label accuracy against cost",
  table: {
    rows: plan.curves,
    marked: (point) => plan.curves.indexOf(point) === plan.choice,
    columns: [
      { title: "Strategy", cell: (point) => point.name },
      { title: "Judgments per item", figure: (point) => fixed(point.per_item, 1) },
      { title: "Judgments", figure: (point) => count(point.judgments) },
      plan.curves[0]?.cost != null && { title: "Cost", figure: (point) => fixed(point.cost) },
      { title: "Accuracy", figure: (point) => percent(point.accuracy, 1) },
      plan.curves[0]?.accuracy_low != null && {
        title: "Range",
        figure: (point) => percentInterval(point.accuracy_low, point.accuracy_high),
      },
    ],
  },
  draw({ Plot, palette }): PlotOptions {
    const x = plan.curves[0]?.cost == null ? "judgments" : "cost";
    const y = "accuracy";
    const strategies = [...new Set(plan.curves.map((point) => point.strategy))];
    const curves = strategies.flatMap((strategy, place) => {
      const points = plan.curves.filter((point) => point.strategy === strategy);
      const [look, strokeDasharray] = STRATEGY_LOOKS[strategy];
      const colour = palette[look];
      const key = { frameAnchor: "bottom-right", dy: -14 - LEGEND_ROW_PX * place } as const;
      return [
        Plot.areaY(points, {
          x,
          y1: "accuracy_low",
          y2: "accuracy_high",
          fill: colour,
          fillOpacity: 0.1,
        }),
        Plot.line(points, { x, y, stroke: colour, strokeWidth: 2, strokeDasharray }),
        Plot.dot(points, { x, y, fill: colour, r: 2.5 }),
        Plot.text([points[0]?.name], { ...key, dx: -36, lineAnchor: "middle", fill: colour }),
        Plot.vector([0], { ...key, ...LEGEND_STROKE, stroke: colour, strokeDasharray }),
      ];
    });
    const given = (value: number | null): number[] => (value === null ? [] : [value]);
    return {
      height: 340,
      marginTop: 30,
      marginBottom: 44,
      marginLeft: 50,
      x: {
        label: x === "cost" ? "Cost" : "Judgments",
        labelAnchor: "center",
        labelArrow: "none",
        inset: 10,
        ticks: 5,
      },
      y: {
        label: "Expected label accuracy",
        labelArrow: "none",
        tickFormat: "~%",
        ticks: 5,
        tickSize: 0,
        nice: true,
      },
      marks: [
        Plot.gridY({ ticks: 5, stroke: palette.line, strokeOpacity: 1 }),
        Plot.ruleY(given(plan.target_accuracy), { strokeDasharray: "4 4" }),
        Plot.ruleX(given(plan.budget), { strokeDasharray: "4 4" }),
        ...curves,
        Plot.dot(
          plan.curves.filter((_, place) => place === plan.choice),
          { x, y, r: 8, stroke: palette.ink },
        ),
      ],
    };
  },
});
