// Searching, filtering and sorting the labels. The page does it, since Python may be busy.
import type { Decisions } from "../python/answers";
import type { Options } from "../ui/controls";
import { searchable } from "../ui/sorting";

type Filter = [title: string, keep: (of: Decisions, at: number) => boolean | undefined];
type Order = [title: string, column?: keyof Decisions, direction?: 1 | -1];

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

export const NO_QUERY = { search: "", filter: "all", label: "", order: "item" };

export const titles = (choices: Record<string, Filter | Order>): Options<string> =>
  Object.entries(choices).map(([name, [title]]) => [name, title]);

/** The row numbers, sorted. */
export function ordered(decisions: Decisions, order: string): number[] {
  const [, column, direction = 1] = ORDERS[order] ?? [];
  const rows = [...decisions.item.keys()];
  if (!column) return rows;
  // Undefined figures go last. Plain numbers in one block compare several times faster.
  const values = decisions[column] as (number | null)[];
  const keys = new Float64Array(values.map((v) => (v === null ? Number.MAX_VALUE : v * direction)));
  return rows.sort((a, b) => (keys[a] as number) - (keys[b] as number));
}

const haystacks = new WeakMap<Decisions, string[]>();

function haystack(decisions: Decisions): string[] {
  const texts =
    haystacks.get(decisions) ??
    decisions.item.map((item, at) => searchable(`${item}\n${decisions.text[at]}`));
  haystacks.set(decisions, texts);
  return texts;
}

export function matching(decisions: Decisions, rows: number[], query: typeof NO_QUERY): number[] {
  const keep = FILTERS[query.filter]?.[1];
  const needle = searchable(query.search.trim());
  const texts = needle ? haystack(decisions) : [];
  return rows.filter(
    (at) =>
      keep?.(decisions, at) &&
      (!query.label || decisions.label[at] === query.label) &&
      (!needle || texts[at]?.includes(needle)),
  );
}
