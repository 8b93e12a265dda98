// Heat maps of one thing against another.
import type { PlotOptions } from "@observablehq/plot";
import { count, estimate, fixed, percent } from "../format";
import type { AnnotatorDetail, Detail } from "../python/answers";
import { type Canvas, type Chart, nameAxis } from "./chart";

interface Cell {
  row: string;
  column: string;
  /** From -1 to 1. Below 0 it takes another colour. */
  shade: number;
  /** From 0 to 1: a cell that rests on little is drawn smaller. */
  weight?: number;
  text: string;
}

interface Matrix {
  cells: Cell[];
  /** Most important first: the rest are left to the table. */
  names: string[];
  rows?: string;
  columns?: string;
  /** Shades to explain, where the cells are too small for their figures. */
  key?: number[];
}

const MOST_NAMES = 30;
const ENOUGH_ITEMS = 30;
const KEY_PX = { wide: 52, high: 28 };
const ROOM_FOR_TEXT_PX = 34;

/** Never so dark that the text on it is hard to read. */
const opacity = (shade: number): number => 0.05 + 0.45 * Math.abs(shade);

function heatMap({ Plot, palette, width }: Canvas, matrix: Matrix): PlotOptions {
  const names = matrix.names.slice(0, MOST_NAMES);
  const cells = matrix.cells.filter(
    ({ row, column }) => names.includes(row) && names.includes(column),
  );
  const axis = nameAxis(names, Math.min(130, width / 4));
  const left = axis.margin + (matrix.rows ? 20 : 0);
  const side = Math.min(88, (width - left - 30) / names.length);
  const slanted = axis.margin - 14 > side;
  const bottom = (slanted ? axis.margin * 0.75 : 20) + 28;
  const cut = names.length < matrix.names.length;
  const scale = { domain: [...names.keys()], tickFormat: axis.name, tickSize: 0, padding: 0.05 };
  const place = {
    x: (cell: Cell): number => names.indexOf(cell.column),
    y: (cell: Cell): number => names.indexOf(cell.row),
  };
  const hasText = side >= ROOM_FOR_TEXT_PX;
  const key = hasText ? [] : (matrix.key ?? []);
  const top = key.length > 0 ? KEY_PX.high : 0;
  const colour = (shade: number): string => (shade < 0 ? palette.bad : palette.accent);
  return {
    width: left + side * names.length + 30,
    height: Math.min(side, 40) * names.length + bottom + top,
    marginTop: top,
    marginLeft: left,
    marginRight: 30,
    marginBottom: bottom,
    x: {
      ...scale,
      tickRotate: slanted ? -45 : 0,
      label: cut ? `${names.length} of ${matrix.names.length} shown` : (matrix.columns ?? null),
    },
    y: { ...scale, label: matrix.rows ?? null },
    marks: [
      ...[0, 1, 2].map((size) =>
        Plot.cell(
          cells.filter(({ weight = 1 }) => Math.min(2, Math.floor(3 * weight)) === size),
          {
            ...place,
            fill: ({ shade }: Cell) => colour(shade),
            fillOpacity: ({ shade }: Cell) => opacity(shade),
            inset: ((2 - size) * Math.min(side, 40)) / 7,
            rx: 3,
          },
        ),
      ),
      hasText ? Plot.text(cells, { ...place, text: "text", fill: palette.ink }) : null,
      ...key.flatMap((shade, n) => {
        const at = { frameAnchor: "top-left", dx: 8 + n * KEY_PX.wide, dy: -top / 2 } as const;
        const look = { fill: colour(shade), fillOpacity: opacity(shade) };
        return [
          Plot.dot([shade], { ...at, ...look, symbol: "square", r: 7 }),
          Plot.text([fixed(shade, 1)], { ...at, dx: at.dx + 10, lineAnchor: "middle" }),
        ];
      }),
    ],
  };
}

const distinct = (names: string[]): string[] => [...new Set(names)];

type Coincidence = Detail["coincidences"]["table"][number];

export const coincidenceChart = (rows: Coincidence[]): Chart<Coincidence> => ({
  name: "coincidences",
  title: "How often each pair of labels was given to the same item",
  table: {
    rows,
    columns: [
      { title: "Label", cell: (row) => row.label },
      { title: "With", cell: (row) => row.other },
      { title: "Observed", figure: (row) => fixed(row.observed, 1) },
      { title: "By chance", figure: (row) => fixed(row.expected, 1) },
    ],
  },
  draw(canvas): PlotOptions {
    const most = rows.reduce((most, row) => Math.max(most, row.observed), 0);
    return heatMap(canvas, {
      names: distinct(rows.map((row) => row.label)),
      cells: rows.map(({ label, other, observed }) => ({
        row: label,
        column: other,
        shade: observed / most,
        text: fixed(observed, most < 100 ? 1 : 0),
      })),
    });
  },
});

type Pair = Detail["pairs"]["table"][number];

const isWeighted = (rows: Pair[]): boolean => rows[0]?.kappa_quadratic !== undefined;

export const pairChart = (rows: Pair[]): Chart<Pair> => ({
  name: "annotator-pairs",
  title: `${isWeighted(rows) ? "Weighted" : "Cohen’s"} kappa between each pair of annotators`,
  table: {
    rows,
    columns: [
      { title: "Annotator", cell: (row) => row.annotator },
      { title: "With", cell: (row) => row.other },
      { title: "Shared items", figure: (row) => count(row.items) },
      { title: "Agreement", figure: (row) => percent(row.agreement) },
      { title: "Kappa", figure: (row) => estimate(row.kappa, row.kappa_low, row.kappa_high) },
      isWeighted(rows) && { title: "Weighted kappa", figure: (row) => fixed(row.kappa_quadratic) },
    ],
  },
  draw(canvas): PlotOptions {
    const places = rows.flatMap((row): [number, string][] => [
      [row.place, row.annotator],
      [row.other_place, row.other],
    ]);
    return heatMap(canvas, {
      names: distinct(places.toSorted(([a], [b]) => a - b).map(([, name]) => name)),
      key: [-0.5, 0, 0.5, 1],
      columns: rows.some((row) => row.items < ENOUGH_ITEMS * 0.67)
        ? "A small cell has few items"
        : undefined,
      cells: rows.flatMap(({ annotator, other, ...pair }) => {
        const kappa = pair.kappa_quadratic ?? pair.kappa;
        const look = { shade: kappa ?? 0, text: fixed(kappa), weight: pair.items / ENOUGH_ITEMS };
        return [
          { row: annotator, column: other, ...look },
          { row: other, column: annotator, ...look },
        ];
      }),
    });
  },
});

type Confusion = AnnotatorDetail["confusions"][number];

export const confusionChart = (rows: Confusion[]): Chart<Confusion> => ({
  name: "confusions",
  title: "What this annotator answers, for each likely true label",
  table: {
    rows,
    columns: [
      { title: "Likely truth", cell: (row) => row.truth },
      { title: "Answer", cell: (row) => row.vote },
      { title: "Judgments", figure: (row) => fixed(row.judgments, 1) },
      { title: "Share", figure: (row) => percent(row.share) },
    ],
  },
  draw: (canvas) =>
    heatMap(canvas, {
      names: distinct([...rows.map((row) => row.truth), ...rows.map((row) => row.vote)]),
      rows: "Likely truth",
      columns: "Their answer",
      cells: rows.map(({ truth, vote, share }) => ({
        row: truth,
        column: vote,
        shade: share,
        text: percent(share),
      })),
    }),
});
