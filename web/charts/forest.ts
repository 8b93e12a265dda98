// Figures with their intervals, one to a row.
import type { PlotOptions } from "@observablehq/plot";
import type { Palette } from "../colours";
import { count, estimate } from "../format";
import type { AgreementRow, Annotator } from "../python/answers";
import { type Canvas, type Chart, nameAxis } from "./chart";

type AlphaRow = Omit<AgreementRow, "verdict" | "percent_agreement" | `${string}_items`>;

interface Tree {
  name: string;
  value: number | null;
  low: number | null;
  high: number | null;
  colour: keyof Palette;
  /** Written at the right, where there is room. */
  aside: string;
}

interface Forest {
  trees: Tree[];
  axis: string;
  /** What the rows are, for when there are too many to name. */
  crowd: string;
  landmarks: [number, string][];
  reach: number[];
}

const MOST_NAMED = 40;
const ROW_PX = 26;
const TWO_LINES_PX = 38;

function forest({ Plot, palette, width }: Canvas, data: Forest): PlotOptions {
  const { trees, landmarks } = data;
  const named = trees.length <= MOST_NAMED;
  const names = nameAxis(named ? trees.map((tree) => tree.name) : [], width / 3.5, true);
  const wrapped = trees.some((_, position) => names.name(position).includes("\n"));
  const asides = nameAxis(named && width > 560 ? trees.map((tree) => tree.aside) : [], width / 3);
  const y = (_: Tree, position: number): number => position;
  const colour = (tree: Tree): string => palette[tree.colour];
  const places = landmarks.map(([place]) => place);
  const thickness = Math.min(2, 300 / trees.length + 0.3);
  return {
    height: (named ? (wrapped ? TWO_LINES_PX : ROW_PX) * trees.length : 420) + 74,
    marginTop: 28,
    marginBottom: 46,
    marginLeft: named ? names.margin : 36,
    marginRight: asides.margin,
    x: { label: data.axis, labelAnchor: "center", labelArrow: "none", nice: true, ticks: 6 },
    y: { domain: [trees.length - 0.5, -0.5], axis: null },
    marks: [
      Plot.gridX({ ticks: 6, stroke: palette.line, strokeOpacity: 1 }),
      Plot.ruleX(data.reach, { strokeOpacity: 0 }),
      Plot.ruleX(places, { strokeDasharray: "4 4" }),
      // Two landmarks lean apart, so that they never collide on a phone.
      ...landmarks.map(([x, text], place) =>
        Plot.text([text], {
          x,
          frameAnchor: "top",
          dy: -18,
          textAnchor: landmarks.length === 1 ? "middle" : place ? "start" : "end",
        }),
      ),
      named
        ? Plot.text(trees, {
            y,
            text: (_: Tree, position: number) => names.name(position),
            frameAnchor: "left",
            textAnchor: "end",
            dx: -12,
            fill: palette.ink,
          })
        : Plot.text([data.crowd], {
            frameAnchor: "left",
            textAnchor: "middle",
            rotate: -90,
            dx: -22,
          }),
      Plot.text(trees, {
        y,
        text: (_: Tree, position: number) => asides.name(position),
        frameAnchor: "right",
        textAnchor: "start",
        dx: 14,
      }),
      Plot.ruleY(trees, {
        y,
        x1: "low",
        x2: "high",
        stroke: colour,
        strokeWidth: thickness,
        strokeOpacity: named ? 1 : 0.45,
      }),
      Plot.dot(trees, { y, x: "value", fill: colour, r: named ? 4 : Math.max(1, thickness) }),
    ],
  };
}

const VERDICT_COLOURS: Record<Annotator["verdict"], keyof Palette> = {
  reliable: "accent",
  mixed: "muted",
  chance: "warn",
  inverted: "bad",
  too_little_data: "muted",
};

export function abilityChart(annotators: Annotator[]): Chart<Annotator> {
  const rows = annotators.toSorted((a, b) => (b.ability ?? 0) - (a.ability ?? 0));
  return {
    name: "ability",
    title: "Each annotator’s ability, with its 95% interval",
    table: {
      rows,
      columns: [
        { title: "Annotator", cell: (row) => row.annotator },
        { title: "Judgments", figure: (row) => count(row.judgments) },
        {
          title: "Ability",
          figure: (row) => estimate(row.ability, row.ability_low, row.ability_high),
        },
        {
          title: "Accuracy",
          figure: (row) => estimate(row.accuracy, row.accuracy_low, row.accuracy_high),
        },
        { title: "Verdict", cell: (row) => row.verdict_name },
      ],
    },
    draw: (canvas) =>
      forest(canvas, {
        trees: rows.map((row) => ({
          name: row.annotator,
          value: row.ability,
          low: row.ability_low,
          high: row.ability_high,
          colour: VERDICT_COLOURS[row.verdict],
          aside: `${row.verdict_name} · n = ${count(row.judgments)}`,
        })),
        axis: "Ability, with 95% interval",
        crowd: `${count(rows.length)} annotators, ablest first`,
        landmarks: [[0, "chance"]],
        reach: [1],
      }),
  };
}

export const rowName = ({ question, group }: AlphaRow): string =>
  group == null ? question || "All labels" : `· ${group}`;

export const alphaChart = (rows: AlphaRow[], thresholds: number[]): Chart<AlphaRow> => ({
  name: "alpha",
  title: "Krippendorff’s alpha, with its 95% interval",
  table: {
    rows,
    columns: [
      { title: "Question", cell: rowName },
      { title: "Items", figure: (row) => count(row.items) },
      { title: "Level", cell: (row) => row.level },
      { title: "Alpha", figure: (row) => estimate(row.alpha, row.alpha_low, row.alpha_high, 3) },
    ],
  },
  draw: (canvas) =>
    forest(canvas, {
      trees: rows.map((row) => ({
        name: rowName(row),
        value: row.alpha,
        low: row.alpha_low,
        high: row.alpha_high,
        colour: row.group == null ? "accent" : "muted",
        aside:
          row.alpha === null ? "undefined" : estimate(row.alpha, row.alpha_low, row.alpha_high, 3),
      })),
      axis: "Krippendorff’s alpha, with 95% interval",
      crowd: `${count(rows.length)} rows, as in the table`,
      landmarks: thresholds.map((place) => [place, String(place)]),
      reach: [0, 1],
    }),
});
