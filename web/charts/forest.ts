// Figures with their intervals, one to a row.
import type { PlotOptions } from "@observablehq/plot";
import type { Palette } from "../colours";
import { count, estimate, fixed, levelName, percent } from "../format";
import type {
  AgreementRow,
  Annotator,
  Comparison,
  Groups,
  Judge,
  Powered,
  System,
} from "../python/answers";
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
  mostNamed?: number;
  /** An interval that runs past this is cut there, with an arrow. */
  limit?: number;
}

const MOST_NAMED = 40;
const TICK_PX = 60;
const ROW_PX = 26;
const TWO_LINES_PX = 38;

function forest({ Plot, palette, width }: Canvas, data: Forest): PlotOptions {
  const { trees, landmarks, limit = Number.POSITIVE_INFINITY } = data;
  const named = trees.length <= (data.mostNamed ?? MOST_NAMED);
  const names = nameAxis(named ? trees.map((tree) => tree.name) : [], width / 3.5, true);
  const wrapped = trees.some((_, position) => names.name(position).includes("\n"));
  const asides = nameAxis(named && width > 560 ? trees.map((tree) => tree.aside) : [], width / 3);
  const y = (_: Tree, position: number): number => position;
  const colour = (tree: Tree): string => palette[tree.colour];
  const places = landmarks.map(([place]) => place);
  const ticks = Math.min(6, (width - names.margin - asides.margin) / TICK_PX);
  const thickness = Math.min(2, 300 / trees.length + 0.3);
  return {
    height: (named ? (wrapped ? TWO_LINES_PX : ROW_PX) * trees.length : 420) + 74,
    marginTop: 28,
    marginBottom: 46,
    marginLeft: named ? names.margin : 36,
    marginRight: asides.margin,
    x: {
      label: data.axis,
      labelAnchor: "center",
      labelArrow: "none",
      labelOffset: 40,
      nice: true,
      ticks,
    },
    y: { domain: [trees.length - 0.5, -0.5], axis: null },
    marks: [
      Plot.gridX({ ticks, stroke: palette.line, strokeOpacity: 1 }),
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
        x2: ({ high }: Tree) => high && Math.min(high, limit),
        stroke: colour,
        strokeWidth: thickness,
        strokeOpacity: named ? 1 : 0.45,
      }),
      Plot.dot(trees, {
        y,
        x: ({ high }: Tree) => (named && (high ?? 0) > limit ? limit : null),
        symbol: "triangle",
        rotate: 90,
        fill: colour,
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

function abilityChart(annotators: Annotator[]): Chart<Annotator> {
  // A few lucky answers must neither head the list nor stretch the axis.
  const isUnknown = (row: Annotator): number => Number(row.verdict === "too_little_data");
  const rows = annotators.toSorted(
    (a, b) => isUnknown(a) - isUnknown(b) || (b.ability ?? 0) - (a.ability ?? 0),
  );
  const known = rows.filter((row) => !isUnknown(row));
  const drawn = rows.length > MOST_NAMED && known.length > 1 ? known : rows;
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
        trees: drawn.map((row) => ({
          name: row.annotator,
          value: row.ability,
          low: row.ability_low,
          high: row.ability_high,
          colour: VERDICT_COLOURS[row.verdict],
          aside: `${row.verdict_name} · n = ${count(row.judgments)}`,
        })),
        axis: `Ability, with 95% interval${drawn === rows ? "" : ", where data is enough"}`,
        crowd: `${count(drawn.length)} of ${count(rows.length)} annotators, ablest first`,
        landmarks: [[0, "chance"]],
        reach: [1],
        limit: Math.ceil(drawn.reduce((most, row) => Math.max(most, row.ability ?? 0), 2) + 2),
      }),
  };
}

function severityChart(annotators: Annotator[]): Chart<Annotator> {
  const rows = annotators.toSorted((a, b) => (b.severity ?? 0) - (a.severity ?? 0));
  return {
    name: "severity",
    title: "Each rater’s severity, with its 95% interval",
    table: {
      rows,
      columns: [
        { title: "Rater", cell: (row) => row.annotator },
        { title: "Ratings", figure: (row) => count(row.judgments) },
        {
          title: "Severity",
          figure: (row) => estimate(row.severity, row.severity_low, row.severity_high),
        },
        {
          title: "Consistency",
          figure: (row) => estimate(row.consistency, row.consistency_low, row.consistency_high),
        },
        { title: "Verdict", cell: (row) => row.verdict_name },
      ],
    },
    draw: (canvas) =>
      forest(canvas, {
        trees: rows.map((row) => ({
          name: row.annotator,
          value: row.severity ?? null,
          low: row.severity_low ?? null,
          high: row.severity_high ?? null,
          colour: VERDICT_COLOURS[row.verdict],
          aside: `consistency ${fixed(row.consistency)}`,
        })),
        axis: "← more lenient · Severity · harsher →",
        crowd: `${count(rows.length)} raters, harshest first`,
        landmarks: [[0, "average"]],
        reach: [],
      }),
  };
}

/** Ability for choices and severity for ratings, or nothing while neither is known. */
export const annotatorChart = (rows: Annotator[]): Chart<Annotator> | false =>
  rows.some((row) => row.severity != null)
    ? severityChart(rows)
    : rows.some((row) => row.ability !== null) && abilityChart(rows);

const ranks = ({ rank_low, rank_high }: System): string =>
  rank_low === rank_high ? String(rank_low) : `${rank_low} to ${rank_high}`;

export const rankingChart = ({
  systems,
  measure,
  measure_name,
  decimals,
}: Comparison): Chart<System> => ({
  name: "ranking",
  title: `${measure_name} of each system, with its 95% interval`,
  table: {
    rows: systems,
    columns: [
      { title: "System", cell: (row) => row.system },
      { title: measure_name, figure: (row) => estimate(row.score, row.low, row.high, decimals) },
      measure === "preference" && { title: "Wins", figure: (row) => percent(row.win_rate) },
      { title: "Could rank", figure: ranks },
      { title: "Judgments", figure: (row) => count(row.judgments) },
    ],
  },
  draw: (canvas) =>
    forest(canvas, {
      trees: systems.map((row) => ({
        name: row.system,
        value: row.score,
        low: row.low,
        high: row.high,
        colour: row.rank_low === 1 ? "accent" : "muted",
        aside: `rank ${ranks(row)}`,
      })),
      axis: `${measure_name}, with 95% interval`,
      crowd: `${count(systems.length)} systems, best first`,
      landmarks: measure === "preference" ? [[0, "average"]] : [],
      reach: [],
      mostNamed: 120,
    }),
});

/** A chart of these trees alone, whose table repeats them. */
const plain = (name: string, title: string, of: string, data: Forest): Chart<Tree> => ({
  name,
  title,
  table: {
    rows: data.trees,
    columns: [
      { title: of, cell: (tree) => tree.name },
      { title: data.axis, figure: (tree) => estimate(tree.value, tree.low, tree.high) },
      { title: "Note", cell: (tree) => tree.aside },
    ],
  },
  draw: (canvas) => forest(canvas, data),
});

export function judgeChart(judges: Judge[]): Chart {
  const people = judges[0]?.people_agreement;
  return plain("judges", "Each judge’s agreement with the people, with its 95% interval", "Judge", {
    trees: judges.map((row) => ({
      name: row.judge,
      value: row.agreement,
      low: row.agreement_low,
      high: row.agreement_high,
      colour: row.passes ? "accent" : "muted",
      aside: row.verdict,
    })),
    axis: "Agreement beyond chance",
    crowd: `${count(judges.length)} judges, best first`,
    landmarks: people == null ? [] : [[people, "people with each other"]],
    reach: [0, 1],
  });
}

export const estimateChart = (rows: Powered[]): Chart<Powered> => {
  const name = ({ measure, group }: Powered): string =>
    group === null ? measure : `${group}: ${measure}`;
  return {
    name: "corrected-estimates",
    title: "Corrected estimates with their 95% intervals, and the judge’s own figures",
    table: {
      rows,
      columns: [
        { title: "Of", cell: name },
        { title: "Corrected", figure: (row) => estimate(row.estimate, row.low, row.high) },
        { title: "Judge alone", figure: (row) => fixed(row.judge_alone) },
        {
          title: "People alone",
          figure: (row) => estimate(row.people, row.people_low, row.people_high),
        },
        { title: "Items saved", figure: (row) => count(row.items_saved) },
      ],
    },
    draw(canvas): PlotOptions {
      const drawn = forest(canvas, {
        trees: rows.map((row) => ({
          name: name(row),
          value: row.estimate,
          low: row.low,
          high: row.high,
          colour: "accent",
          aside: estimate(row.estimate, row.low, row.high),
        })),
        axis: "Corrected; a ring is the judge alone",
        crowd: `${count(rows.length)} rows, as in the table`,
        landmarks: [],
        reach: [],
      });
      const y = (_: Powered, position: number): number => position;
      const rings = canvas.Plot.dot(rows, {
        x: "judge_alone",
        y,
        r: 4,
        stroke: canvas.palette.warn,
      });
      return { ...drawn, marks: [...(drawn.marks ?? []), rings] };
    },
  };
};

export const groupChart = ({ table, between }: Groups): Chart =>
  plain("groups", "Agreement within and between groups, with 95% intervals", "Annotators", {
    trees: [
      ...table.map(
        (row): Tree => ({
          name: `Within ${row.group}`,
          value: row.alpha,
          low: row.alpha_low,
          high: row.alpha_high,
          colour: "accent",
          aside: `${count(row.annotators)} people`,
        }),
      ),
      { ...between, name: "Between groups", colour: "warn", aside: "" },
    ],
    axis: "Agreement beyond chance",
    crowd: "",
    landmarks: [],
    reach: [0, 1],
  });

export const rowName = ({ question, group }: AlphaRow): string =>
  group == null ? question || "All labels" : `· ${group}`;

/** Numbers that may be ratings have an alpha either way. */
const bothWays = (row: AlphaRow): AlphaRow[] =>
  row.alpha_as_rating === null
    ? [row]
    : [
        { ...row, question: `${rowName(row)} as categories`, group: null },
        {
          ...row,
          question: `${rowName(row)} as ratings`,
          group: null,
          level: "interval",
          alpha: row.alpha_as_rating,
          alpha_low: row.alpha_as_rating_low,
          alpha_high: row.alpha_as_rating_high,
        },
      ];

export const alphaChart = (rows: AlphaRow[], thresholds: number[]): Chart<AlphaRow> =>
  alphaForest(rows.flatMap(bothWays), thresholds);

const alphaForest = (rows: AlphaRow[], thresholds: number[]): Chart<AlphaRow> => ({
  name: "alpha",
  title: "Krippendorff’s alpha, with its 95% interval",
  table: {
    rows,
    columns: [
      { title: "Question", cell: rowName },
      { title: "Items", figure: (row) => count(row.items) },
      { title: "Level", cell: (row) => levelName(row.level) },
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
