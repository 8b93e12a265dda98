// Searching, filtering and sorting the labels. The page does it, since Python may be busy.
import type { Items } from "../python/answers";
import type { Options } from "../ui/controls";
import { searchable } from "../ui/sorting";

type Filter = [title: string, keep: (of: Items, at: number) => boolean | undefined];
type Order = [title: string, column?: keyof Items, direction?: 1 | -1];

export const FILTERS: Record<string, Filter> = {
  all: ["All items", (): boolean => true],
  settled: ["Settled", (of, at): boolean => of.status[at] === "settled"],
  open: ["Open", (of, at): boolean => of.status[at] === "open"],
  expert: ["For an expert", (of, at): boolean => of.status[at] === "expert"],
  tie: ["Tied votes", (of, at): boolean | undefined => of.tie[at]],
  differs: [
    "Not the majority’s label",
    (of, at): boolean | undefined => of.differs_from_majority[at],
  ],
  changes: ["Models differ", (of, at): boolean | undefined => of.changes_with_model[at]],
  codebook: ["Codebook problems", (of, at): boolean | undefined => of.codebook_flag[at]],
  gold: ["Gold", (of, at): boolean => of.status[at] === "gold"],
  decided: ["Decided", (of, at): boolean => of.status[at] === "decided"],
  unlabelled: ["Unlabelled", (of, at): boolean => of.status[at] === "unlabelled"],
};

export const ORDERS: Record<string, Order> = {
  item: ["Item"],
  doubt: ["Least sure first", "p", 1],
  certainty: ["Surest first", "p", -1],
  difficulty: ["Hardest first", "difficulty", -1],
  discrimination: ["Ablest dissent first", "discrimination", 1],
  judgments: ["Fewest judgments first", "judgments", 1],
};

export const SCORE_ORDERS: Record<string, Order> = {
  item: ["Item"],
  highest: ["Highest score first", "score", -1],
  lowest: ["Lowest score first", "score", 1],
  judgments: ["Fewest ratings first", "judgments", 1],
};

export const SHARE_ORDERS: Record<string, Order> = {
  item: ["Item"],
  divided: ["Most divided first", "share", 1],
  united: ["Most united first", "share", -1],
};

export const NO_QUERY = { search: "", filter: "all", label: "", order: "item" };

export const titles = (choices: Record<string, Filter | Order>): Options<string> =>
  Object.entries(choices).map(([name, [title]]) => [name, title]);

const LAST = 2 ** 31 - 1;

/** An integer that sorts as the figure does, finest around the range of probabilities. */
const inOrder = (figure: number): number => Math.round((LAST * figure) / (1 + Math.abs(figure)));

/** The row numbers, sorted. Undefined figures go last. */
export function ordered(items: Items, order: string): number[] {
  const [, column, direction = 1] =
    ORDERS[order] ?? SCORE_ORDERS[order] ?? SHARE_ORDERS[order] ?? [];
  const rows = items.item.map((_, at) => at);
  if (!column) return rows;
  // A key above a row number makes one integer. Those sort many times faster than by a callback.
  const values = items[column] as (number | null)[];
  const halves = new Int32Array(2 * rows.length);
  values.forEach((value, at) => {
    halves[2 * at] = at;
    halves[2 * at + 1] = value === null ? LAST : direction * inOrder(value);
  });
  new BigInt64Array(halves.buffer).sort();
  return rows.map((place) => halves[2 * place] as number);
}

const haystacks = new WeakMap<Items, string[]>();

function haystack(items: Items): string[] {
  const texts =
    haystacks.get(items) ?? items.item.map((item, at) => searchable(`${item}\n${items.text[at]}`));
  haystacks.set(items, texts);
  return texts;
}

export function matching(items: Items, rows: number[], query: typeof NO_QUERY): number[] {
  const keep = FILTERS[query.filter]?.[1];
  const needle = searchable(query.search.trim());
  const texts = needle ? haystack(items) : [];
  // In the order of memory, which is far quicker to walk than that of the rows.
  const kept = items.label.map(
    (label, at) =>
      keep?.(items, at) &&
      (!query.label || label === query.label) &&
      (!needle || texts[at]?.includes(needle)),
  );
  return rows.filter((at) => kept[at]);
}
