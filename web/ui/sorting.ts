export type SortKey = string | number | null | undefined;

const natural = new Intl.Collator("en", { numeric: true });

/** Undefined figures go last, whichever the direction. */
export function compare(a: SortKey, b: SortKey, direction: 1 | -1 = 1): number {
  if (a == null || b == null) return Number(a == null) - Number(b == null);
  if (typeof a === "number" && typeof b === "number") return (a - b) * direction;
  return natural.compare(String(a), String(b)) * direction;
}

/** Text as searches see it, so that case and Unicode form do not matter. */
export const searchable = (text: string): string => text.normalize("NFKC").toLowerCase();
