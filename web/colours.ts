// Okabe and Ito's colours, then three of Paul Tol's: all apart for colour-blind readers, and all
// visible on light and dark. A label keeps its colour in every view.
const LABEL_COLOURS = [
  "#2a83c0",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#d9cb2f",
  "#aa4499",
  "#999933",
  "#44bb99",
];
const FURTHER_LABELS = "#8b8a94";

/** Each label with its number of judgments, in the study's order. */
export type LabelCounts = [string, number][];

const assigned = new WeakMap<LabelCounts, Map<string, string | undefined>>();

/** Where there are more labels than colours, the commonest get them. */
export function labelColour(label: string, counts: LabelCounts): string {
  if (!assigned.has(counts)) {
    const commonest = new Set(
      counts.toSorted((a, b) => b[1] - a[1]).slice(0, LABEL_COLOURS.length),
    );
    const chosen = counts.filter((entry) => commonest.has(entry));
    assigned.set(counts, new Map(chosen.map(([name], place) => [name, LABEL_COLOURS[place]])));
  }
  return assigned.get(counts)?.get(label) ?? FURTHER_LABELS;
}

export type Palette = Record<"ink" | "muted" | "line" | "card" | "accent" | "warn" | "bad", string>;

/** On the page, charts follow the light or dark theme. */
export const THEMED: Palette = {
  ink: "var(--ink)",
  muted: "var(--muted)",
  line: "var(--line)",
  card: "var(--card)",
  accent: "var(--accent)",
  warn: "var(--warn)",
  bad: "var(--bad)",
};

/** A saved chart has no style sheet, and goes on white paper. */
export const PAPER: Palette = {
  ink: "#1d1d24",
  muted: "#5d5d6b",
  line: "#e4e2dc",
  card: "#ffffff",
  accent: "#4b44b5",
  warn: "#8a4b00",
  bad: "#a52a1f",
};
