// The shapes of what `howsure.page` returns. An undefined figure is null.
import type { LabelCounts } from "../colours";
import type { ReadOptions } from "../state/source";

type Figure = number | null;

export type Level = "nominal" | "ordinal" | "interval" | "ratio";
export type Status = "settled" | "open" | "expert" | "gold" | "unlabelled";
export type Verdict = "reliable" | "mixed" | "chance" | "inverted" | "too_little_data";

export interface Estimate {
  value: Figure;
  low: Figure;
  high: Figure;
  reason: string | null;
}

export interface Alpha extends Estimate {
  level: string;
  reading: string;
  verdict: string;
}

// Reading

export interface Preview {
  name: string;
  /** How many tables have these columns. */
  tables: number;
  total_rows: number;
  layout: string | null;
  columns: string[];
  roles: string[];
  rows: string[][];
}

/** One way to read the files. */
export interface Offer {
  summary: string;
  options: ReadOptions;
  previews: Preview[];
  works?: boolean;
}

export interface ReceiptEntry {
  reason: string;
  count: number;
  examples: string[];
}

export interface FileRead {
  name: string;
  format: string;
  rows: number;
  encoding: string | null;
  sample: string | null;
}

export interface Receipt {
  summary: string;
  files: FileRead[];
  accounting: string;
  skipped: ReceiptEntry[];
  merged: ReceiptEntry[];
  missing: Record<string, number>;
  idle_annotators: string[];
  notes: string[];
}

export interface Reading {
  receipt: Receipt;
  previews: Preview[];
  questions: string[];
  question: string;
  level: Level;
  items: number;
  judgments: number;
  numeric: boolean;
  /** The questions whose labels are numbers. */
  scales: string[];
  annotators: string[];
  labels: string[];
  label_counts: LabelCounts;
  alpha: Alpha;
  /** The values against which alpha is read. */
  thresholds: number[];
  command: string;
}

// Analysis

export interface WarmUp {
  ready: boolean;
  progress: number;
  needs: { words: string; have: number; need: number }[];
  explanation: string;
}

export interface Decisions {
  item: string[];
  text: string[];
  label: (string | null)[];
  p: Figure[];
  p_low: Figure[];
  p_high: Figure[];
  judgments: number[];
  votes: string[];
  tie: boolean[];
  difficulty: Figure[];
  discrimination: Figure[];
  codebook_flag: boolean[];
  status: Status[];
  differs_from_majority: boolean[];
  changes_with_model: boolean[];
}

export interface Annotator {
  annotator: string;
  judgments: number;
  ability: Figure;
  ability_se: Figure;
  ability_low: Figure;
  ability_high: Figure;
  accuracy: Figure;
  accuracy_low: Figure;
  accuracy_high: Figure;
  verdict: Verdict;
  verdict_name: string;
  reason: string;
  same_answer: string | null;
  confusion: string | null;
}

export interface Bin {
  p_from: number;
  p_to: number;
  items: number;
}

export interface CalibrationBin extends Bin {
  p: number;
  accuracy: number;
  accuracy_low: number;
  accuracy_high: number;
}

export interface AuditReport {
  checked: number;
  accuracy: Estimate;
  expected: Figure;
  majority_accuracy: Figure;
  reading: string;
  notes: string[];
  calibration: CalibrationBin[];
}

export interface LabelBalance {
  label: string;
  judgments: number;
  items: number;
  settled: number;
  share: number;
}

export interface Codebook {
  flagged: number;
  pairs: { ablest: string; others: string; items: number; flagged: boolean; reading: string }[];
  items: {
    item: string;
    text: string;
    votes: string;
    ablest: string | null;
    others: string | null;
    flagged: boolean;
  }[];
  method: string;
}

export interface Analysis {
  summary: { model: string; threshold: number; warm_up: WarmUp; audit: AuditReport | null };
  overview: {
    headline: string;
    expected_wrong: string;
    blind_spot: string;
    caveats: string[];
    status: { status: Status; name: string; items: number; meaning: string }[];
    balance: LabelBalance[];
    confidence: Bin[];
    steps: { view: string; title: string; why: string }[];
  };
  leads: Record<"labels" | "annotators" | "personnel" | "codebook", string>;
  decisions: Decisions;
  annotators: Annotator[];
  codebook: Codebook;
}

export interface ItemDetail {
  item: string;
  text: string;
  reading: string;
  probabilities: { label: string; p: Figure; votes: number }[];
  votes: { annotator: string | null; label: string; weight: Figure; verdict: string | null }[];
  weights: string;
}

export interface AnnotatorDetail {
  reading: string;
  confusions: { truth: string; vote: string; judgments: number; share: number }[];
  usage: { label: string; judgments: number; share: number; crowd_share: number }[];
  misses: { item: string; text: string; label: string; p: Figure; vote: string }[];
  note: string;
}

export interface AuditSheet {
  instructions: string;
  labels: string[];
  rows: { item: string; text: string }[];
}

export interface Curation {
  reading: string;
  files: string[];
  balance: {
    label: string;
    before: number;
    after: number;
    share_before: Figure;
    share_after: Figure;
  }[];
}

// Agreement

export interface AlphaRow {
  question: string | null;
  group?: string | null;
  items: number;
  level: string;
  alpha: Figure;
  alpha_low: Figure;
  alpha_high: Figure;
}

export interface AgreementRow extends AlphaRow {
  verdict: string;
  percent_agreement: Figure;
  unanimous_items: number;
  compared_items: number;
}

export interface QuestionAgreement {
  question: string | null;
  alpha: Alpha;
  coefficients: { coefficient: string; value: Figure; low: Figure; high: Figure; note: string }[];
  notes: string[];
}

export interface Agreement {
  questions: QuestionAgreement[];
  item_columns: string[];
  table: AgreementRow[];
}

export interface Section<Row> {
  title: string;
  note: string;
  table: Row[];
}

export interface AgreementDetail {
  labels: Section<{
    label: string;
    judgments: number;
    agreement: Figure;
    unanimity: Figure;
    alpha: Figure;
    alpha_low: Figure;
    alpha_high: Figure;
  }>;
  coincidences: Section<{ label: string; other: string; observed: number; expected: number }>;
  pairs: Section<{
    annotator: string;
    other: string;
    items: number;
    agreement: number;
    kappa: Figure;
    kappa_low: Figure;
    kappa_high: Figure;
  }>;
  without: Section<{ annotator: string; judgments: number; alpha: Figure; change: Figure }>;
  merges: Section<{ label: string; other: string; alpha: Figure; change: Figure }>;
  disagreements: Section<{ item: string; text: string; votes: string; who: string }>;
}

// Planning

export interface PlanRow {
  annotators_per_item: number;
  alpha: Figure;
  alpha_low: Figure;
  alpha_high: Figure;
  width: Figure;
  width_low: Figure;
  width_high: Figure;
  majority_accuracy: number;
  judgments: number;
  cost: Figure;
}

export interface CurvePoint {
  strategy: "majority" | "model" | "adaptive";
  name: string;
  per_item: number;
  judgments: number;
  cost: Figure;
  accuracy: number;
  accuracy_low: Figure;
  accuracy_high: Figure;
}

export interface Plan {
  recommendation: string;
  recommended: Figure;
  target_ci: number;
  rows: PlanRow[];
  precision: string;
  double_coding: string;
  curves: CurvePoint[];
  choice: Figure;
  target_accuracy: Figure;
  budget: Figure;
  accuracy_means: string;
  notes: string[];
}

export interface Batch {
  summary: string;
  rows: { item: string; annotator?: string; gain: Figure; text: string }[];
  workload: { annotator: string; judgments: number; newcomer: boolean }[];
  expert: { item: string; text: string; judgments: number }[];
  settled_reading: string;
  savings: { reading: string };
  warm_up: WarmUp | null;
  notes: string[];
}

export interface Selection {
  summary: string;
  notes: string[];
  table: {
    item: string;
    group: string | null;
    text: string | null;
    label: string | null;
    variability: number;
    why: string;
  }[];
}

/** What the report shows, under pseudonyms unless the user asked for names. */
export interface Report {
  version: string;
  question: string;
  label_counts: LabelCounts;
  receipt: string[];
  thresholds: number[];
  analysis: Omit<Analysis, "decisions">;
  agreement: Omit<Agreement, "item_columns">;
  methods: string;
}
