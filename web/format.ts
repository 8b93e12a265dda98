// How numbers are written. Rounding never turns "nearly" into "certainly".
type Figure = number | null | undefined;

const UNDEFINED = "–";

/** The sentences come from Python, which rounds the exact value: 0.715 is a little less. */
const AS_PYTHON = { roundingMode: "halfEven", signDisplay: "negative" } as const;

/** By the number of decimals. Making one takes far longer than using it. */
const formats: Intl.NumberFormat[] = [];

export const count = (value: Figure): string => fixed(value, 0);

export const counted = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

export function fixed(value: Figure, digits = 2): string {
  if (value == null) return UNDEFINED;
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  formats[digits] ??= new Intl.NumberFormat("en", { ...options, ...AS_PYTHON });
  return formats[digits].format(value.toFixed(30) as `${number}`).replace("-", "−");
}

export const signed = (value: Figure, digits = 2): string =>
  (value != null && value > 0 ? "+" : "") + fixed(value, digits);

export function percent(value: Figure, digits = 0): string {
  if (value == null) return UNDEFINED;
  const step = 10 ** -digits;
  if (value < 1 && value * 100 >= 100 - step / 2) return `>${fixed(100 - step, digits)}%`;
  if (value > 0 && value * 100 < step / 2) return `<${fixed(step, digits)}%`;
  return `${fixed(value * 100, digits)}%`;
}

export function interval(low: Figure, high: Figure, digits = 2): string {
  if (low == null || high == null) return "";
  return `[${fixed(low, digits)}${low < 0 ? " to " : "–"}${fixed(high, digits)}]`;
}

export const percentInterval = (low: Figure, high: Figure): string =>
  low == null || high == null ? "" : `[${fixed(100 * low, 0)}–${fixed(100 * high, 0)}%]`;

export const estimate = (value: Figure, low: Figure, high: Figure, digits = 2): string =>
  `${fixed(value, digits)} ${interval(low, high, digits)}`.trim();

export function probability(p: Figure): string {
  if (p == null) return UNDEFINED;
  if (p >= 0.995) return ">0.99";
  return p < 0.005 ? "<0.01" : fixed(p);
}

/** As in `p = 0.94 [0.88–0.97]`. A label that falls short of the `threshold` never reads as it. */
export function labelProbability(p: number, low: number, high: number, threshold: number): string {
  const rounded = Number(p.toFixed(2));
  const shown =
    p < threshold && rounded >= threshold ? fixed(Math.floor(p * 1e3) / 1e3, 3) : fixed(p);
  return `${p >= 0.995 ? "p > 0.99" : `p = ${shown}`} ${interval(Math.min(low, 0.99), high)}`;
}

export const levelName = (level: string): string => (level === "masi" ? "sets (MASI)" : level);
