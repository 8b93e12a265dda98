// Generated from howsure.page by `python build.py types`. Do not edit.

export interface Agreement {
  table: AgreementRow[];
  questions: QuestionAgreement[];
  by: string | null;
  item_columns: string[];
  receipt: Receipt;
}

export interface AgreementRow {
  alpha: number | null;
  alpha_low: number | null;
  alpha_high: number | null;
  alpha_as_rating: number | null;
  alpha_as_rating_low: number | null;
  alpha_as_rating_high: number | null;
  percent_agreement: number | null;
  items: number;
  unanimous_items: number;
  compared_items: number;
  level: string;
  verdict: string;
  question: string | null;
  group?: string | null;
}

export interface Alpha {
  value: number | null;
  low: number | null;
  high: number | null;
  reason: string | null;
  se: number | null;
  level: "nominal" | "ordinal" | "interval" | "ratio" | "masi";
  verdict: "reliable" | "tentative" | "inconclusive" | "unreliable" | "undefined" | "undecided";
  reading: string;
  as_rating: Coefficient | null;
}

export interface Analysis {
  summary: Summary;
  overview: Overview;
  leads: Leads;
  annotators: Annotator[];
  codebook: Codebook;
  groups: Groups | null;
  timeline: Timeline | null;
}

export interface Annotator {
  ability: number | null;
  ability_se: number | null;
  ability_low: number | null;
  ability_high: number | null;
  accuracy: number | null;
  accuracy_low: number | null;
  accuracy_high: number | null;
  judgments: number;
  annotator: string;
  verdict_name: string;
  reason: string;
  verdict: "reliable" | "mixed" | "chance" | "inverted" | "too_little_data";
  same_answer: string | null;
  confusion: string | null;
  copy_of: string | null;
  kind: "person" | "machine";
  group: string | null;
  changed_at: string | null;
  change: string | null;
  severity?: number | null;
  severity_low?: number | null;
  severity_high?: number | null;
  consistency?: number | null;
  consistency_low?: number | null;
  consistency_high?: number | null;
}

export interface AnnotatorDetail {
  annotator: string;
  reading: string;
  confusions: Confusion[];
  usage: Usage[];
  misses: Miss[];
  note: string;
}

export interface AnnotatorPlan {
  machines: Record<string, string>;
  pool_machines: boolean;
  independent: boolean;
  group: string;
  date_order: string;
}

export interface Assignment {
  gain: number | null;
  item: string;
  text: string;
  annotator?: string;
}

export interface Audit {
  items: string[];
  population: string[];
  answers: Record<string, string>;
  added: string[];
}

export interface AuditReport {
  checked: number;
  blank: number;
  behind: number;
  right: number;
  accuracy: Estimate;
  expected: number;
  majority_accuracy: number;
  settled: number;
  settled_wrong: number;
  reading: string;
  notes: string[];
  calibration: CalibrationBin[];
}

export interface AuditSheet {
  size: number;
  population: number;
  instructions: string;
  labels: string[];
  choices: string[];
  rows: Record<string, string>[];
}

export interface Batch {
  summary: string;
  question: string | null;
  rows: Assignment[];
  workload: Workload[];
  status: Record<string, number>;
  expert: ForExpert[];
  expected_wrong: number;
  settled_reading: string;
  savings: Savings;
  warm_up: WarmUp | null;
  notes: string[];
}

export interface BestOf {
  n: number;
  share: number;
  low: number;
  high: number;
  groups: number;
}

export interface Bin {
  p_from: number;
  p_to: number;
  items: number;
}

export interface CalibrationBin {
  p_from: number;
  p_to: number;
  items: number;
  p: number;
  accuracy: number;
  accuracy_low: number;
  accuracy_high: number;
}

export interface Codebook {
  searched: boolean;
  flagged: number;
  pairs: CodebookPair[];
  items: CodebookItem[];
  mix_ups: string | null;
  method: string;
}

export interface CodebookItem {
  item: string;
  text: string;
  votes: string;
  ablest: string | null;
  others: string | null;
  flagged: boolean;
}

export interface CodebookPair {
  items: number;
  ablest: string;
  others: string;
  reading: string;
  flagged: boolean;
}

export interface Coefficient {
  value: number | null;
  low: number | null;
  high: number | null;
  reason: string | null;
  se: number | null;
}

export interface CoefficientRow {
  value: number | null;
  low: number | null;
  high: number | null;
  coefficient: string;
  note: string;
}

export interface Coincidence {
  observed: number;
  expected: number;
  label: string;
  other: string;
}

export interface CoincidenceSection {
  title: string;
  note: string;
  table: Coincidence[];
}

export interface Comparison {
  headline: string;
  question: string | null;
  by: string[];
  prompt_column: string | null;
  measure: "rating" | "share" | "preference";
  measure_name: string;
  decimals: number;
  systems: System[];
  pairs: SystemPair[];
  side_bias: Estimate | null;
  what_it_takes: string;
  notes: string[];
  methods: string;
  receipt: Receipt;
}

export interface Confusion {
  judgments: number;
  share: number;
  truth: string;
  vote: string;
}

export interface Contents {
  question: string;
  items: number;
  judgments: number;
  labels: string[];
  annotators: string[];
  machines: string[];
  gold: number;
  fields: string[];
  attributes: string[];
  checksum: number;
}

export interface Contest {
  items: number;
  advantage: number;
  p: number;
  judge: string;
  annotator: string;
  won: boolean;
}

export interface CurvePoint {
  cost: number | null;
  accuracy_low: number | null;
  accuracy_high: number | null;
  per_item: number;
  judgments: number;
  accuracy: number;
  name: string;
  strategy: "majority" | "model" | "adaptive";
}

export interface Decision {
  label: string;
  note: string;
}

export interface Detail {
  labels: LabelAgreementSection;
  coincidences: CoincidenceSection;
  merges: MergeSection;
  pairs: PairSection;
  without: WithoutSection;
  disagreements: DisagreementSection;
}

export interface Disagreement {
  item: string;
  text: string;
  votes: string;
  who: string;
}

export interface DisagreementSection {
  title: string;
  note: string;
  table: Disagreement[];
}

export interface Dividing {
  item: string;
  text: string;
  votes: string;
}

export interface Download {
  reading: string;
  balance: Kept[];
  files: string[];
}

export interface Entry {
  reason: string;
  count: number;
  examples: string[];
}

export interface Estimate {
  value: number | null;
  low: number | null;
  high: number | null;
  reason: string | null;
}

export interface FileRead {
  name: string;
  format: string;
  rows: number;
  encoding: string | null;
  sample: string | null;
  layout: string | null;
  roles: Record<string, string | null>;
}

export interface ForExpert {
  judgments: number;
  item: string;
  text: string;
}

export interface Generation {
  summary: string;
  requests: number;
  counts: Record<string, number>;
  round: number;
  notes: string[];
  example_prompt: string;
}

export interface Group {
  alpha: number | null;
  alpha_low: number | null;
  alpha_high: number | null;
  annotators: number;
  judgments: number;
  group: string;
  mean?: number;
}

export interface GroupShare {
  share: number;
  group: string;
  label: string;
}

export interface Groups {
  by: string;
  headline: string;
  differ: boolean;
  table: Group[];
  between: Estimate;
  shares: GroupShare[];
  p: number | null;
  too_few: boolean;
  test: string;
  tried: number;
  leaning: string;
  divided: number;
  items: Dividing[];
}

export interface Handed {
  name: string;
  id: number | null;
  base64: string;
}

export interface ItemDetail {
  item: string;
  text: string;
  fields: Record<string, string>;
  reading: string;
  probabilities: Probability[];
  votes: Vote[];
  breakdown: string;
}

export interface Items {
  item: string[];
  text: string[];
  label: (string | null)[];
  p: (number | null)[];
  p_low: (number | null)[];
  p_high: (number | null)[];
  judgments: number[];
  votes: string[];
  tie: boolean[];
  difficulty: (number | null)[];
  discrimination: (number | null)[];
  codebook_flag: boolean[];
  status: ("settled" | "open" | "expert" | "gold" | "decided" | "unlabelled")[];
  differs_from_majority: boolean[];
  changes_with_model: boolean[];
  note: string[];
  score?: (number | null)[];
  score_low?: (number | null)[];
  score_high?: (number | null)[];
  mean?: (number | null)[];
  share?: (number | null)[];
  share_low?: (number | null)[];
  share_high?: (number | null)[];
  divides_groups?: boolean[];
}

export interface Judge {
  winning_rate: number | null;
  advantage: number | null;
  agreement: number | null;
  agreement_low: number | null;
  agreement_high: number | null;
  people_agreement: number | null;
  people: number;
  items: number;
  parts_from_unanimous: number;
  judge: string;
  verdict: string;
  baseline: string;
  passes: boolean;
  confusion: string | null;
  severity?: number | null;
}

export interface JudgeMiss {
  votes: number;
  judge: string;
  item: string;
  text: string;
  people: string;
  answer: string;
}

export interface JudgeTest {
  epsilon: number;
  by: string;
  sample: string;
  sample_size: number;
}

export interface Judging {
  headline: string;
  question: string | null;
  epsilon: number;
  judges: Judge[];
  people: Contest[];
  misses: JudgeMiss[];
  estimates: Powered[];
  sample: string | null;
  sample_size: number;
  estimates_reading: string;
  notes: string[];
  methods: string;
  receipt: Receipt;
}

export interface Kept {
  share_before: number | null;
  share_after: number | null;
  before: number;
  after: number;
  label: string;
}

export interface LabelAgreement {
  agreement: number | null;
  unanimity: number | null;
  alpha: number | null;
  alpha_low: number | null;
  alpha_high: number | null;
  judgments: number;
  label: string;
}

export interface LabelAgreementSection {
  title: string;
  note: string;
  table: LabelAgreement[];
}

export interface LabelBalance {
  judgments: number;
  items: number;
  settled: number;
  share: number;
  label: string;
}

export interface LabelErrors {
  recall: number | null;
  recall_low: number | null;
  recall_high: number | null;
  items: number;
  expected_wrong: number;
  expected_missed: number;
  settled: number;
  label: string;
}

export interface LabelPlan {
  level: string;
  order: string[];
  missing: string[];
  separator: string;
  multi_label: string;
  merge: Record<string, string>;
  undecided: boolean;
  truth: string;
}

export interface Leads {
  labels: string;
  annotators: string;
  copies: string;
  changes: string;
  personnel: string;
  codebook: string;
}

export interface Merge {
  alpha: number | null;
  change: number | null;
  label: string;
  other: string;
}

export interface MergeSection {
  title: string;
  note: string;
  table: Merge[];
}

export interface Miss {
  p: number | null;
  item: string;
  text: string;
  label: string;
  vote: string;
}

export interface Need {
  words: string;
  have: number;
  need: number;
}

export interface Offer {
  summary: string;
  options: ReadOptions;
  previews: Preview[];
  works: boolean;
}

export interface Overview {
  headline: string;
  expected_wrong: string;
  weakest_label: string;
  blind_spot: string;
  caveats: string[];
  status: StatusCount[];
  balance: LabelBalance[];
  confidence: Bin[];
  steps: Step[];
  scores: ScoreBin[];
}

export interface Pair {
  kappa: number | null;
  kappa_low: number | null;
  kappa_high: number | null;
  items: number;
  agreement: number;
  place: number;
  other_place: number;
  annotator: string;
  other: string;
  kappa_quadratic?: number | null;
}

export interface PairSection {
  title: string;
  note: string;
  table: Pair[];
}

export interface Period {
  alpha: number | null;
  alpha_low: number | null;
  alpha_high: number | null;
  judgments: number;
  period: string;
}

export interface Picks {
  said: string[];
  picked: Selected[];
}

export interface Pin {
  path: string[];
  checksum: number;
  encoding: string | null;
  header: boolean;
  rows: number;
  plan: TablePlan;
}

export interface Pinned {
  tables: Pin[];
  questions: Record<string, LabelPlan>;
  exclude: string[];
  join: Record<string, string>;
  options: ReadOptions;
  annotators: AnnotatorPlan | null;
}

export interface Plan {
  recommendation: string;
  items: number;
  from_pilot: boolean;
  precision: string;
  target_ci: number;
  recommended: number | null;
  rows: PlanRow[];
  double_coding: string;
  double_code: number;
  accuracy_means: string;
  budget: number | null;
  target_accuracy: number | null;
  choice: number | null;
  curves: CurvePoint[];
  notes: string[];
  raters: number | null;
  reliability: Reliability[];
}

export interface PlanRow {
  alpha: number | null;
  alpha_low: number | null;
  alpha_high: number | null;
  width: number | null;
  width_low: number | null;
  width_high: number | null;
  cost: number | null;
  majority_accuracy: number | null;
  annotators_per_item: number;
  judgments: number;
}

export interface Powered {
  judge_alone: number | null;
  people: number | null;
  people_low: number | null;
  people_high: number | null;
  estimate: number | null;
  low: number | null;
  high: number | null;
  items_saved: number | null;
  items: number;
  labelled: number;
  judge: string;
  measure: string;
  group: string | null;
}

export interface Preview {
  name: string;
  tables: number;
  total_rows: number;
  layout: string | null;
  columns: string[];
  roles: string[];
  rows: string[][];
  left_out: string[];
}

export interface Probability {
  p: number | null;
  votes: number;
  start: number;
  from_votes: number;
  from_gold: number;
  label: string;
}

export interface Project<Held> {
  files: Held[];
  reading: ReadOptions;
  pinned: Pinned | null;
  settings: Settings;
  work: Record<string, Work>;
  unlabelled: Held | null;
  question: string | null;
}

export interface QuestionAgreement {
  question: string | null;
  group: string | null;
  items: number;
  annotators: number | null;
  judgments: number;
  compared_items: number;
  unanimous_items: number;
  label_counts: Record<string, number>;
  alpha: Alpha;
  notes: string[];
  percent_agreement: Coefficient;
  unanimous: Coefficient;
  cohen_kappa: Coefficient;
  fleiss_kappa: Coefficient;
  gwet_ac1: Coefficient;
  brennan_prediger: Coefficient;
  cohen_kappa_linear: Coefficient | null;
  cohen_kappa_quadratic: Coefficient | null;
  conger_kappa: Coefficient | null;
  conger_kappa_linear: Coefficient | null;
  conger_kappa_quadratic: Coefficient | null;
  gwet_ac2: Coefficient | null;
  alpha_nominal: Coefficient | null;
  alpha_ordinal: Coefficient | null;
  alpha_interval: Coefficient | null;
  alpha_exact_set: Coefficient | null;
  alpha_per_label: Record<string, Coefficient> | null;
  icc: Record<string, Coefficient> | null;
  icc_form: string | null;
  coefficients: CoefficientRow[];
  groups: any[];
  annotator_groups: Groups | null;
  detail: Detail | null;
}

export interface QuestionRead {
  question: string | null;
  items: number;
  annotators: number | null;
  judgments: number;
  labels: string[];
  level: "nominal" | "ordinal" | "interval" | "ratio";
  numeric: boolean;
  multi_label: boolean;
  gold: number;
  unlabelled: number;
  unlabelled_examples: string[];
  with_time: number;
  with_duration: number;
}

export interface Ranking {
  by: string;
  prompt_column: string;
  label: string;
  better: string;
}

export interface ReadOptions {
  question?: string | null;
  layout?: string | null;
  item_column?: string | string[] | null;
  annotator_column?: string | null;
  label_column?: string | string[] | null;
  label_group?: Record<string, string[]> | null;
  question_column?: string | null;
  unfold?: string | string[] | null;
  repeats?: string | null;
  text_column?: string | string[] | null;
  time_column?: string | null;
  duration_column?: string | null;
  status_column?: string | null;
  gold_column?: string | string[] | null;
  field_column?: string | string[] | null;
  attribute_column?: string | string[] | null;
  tick_column?: string | string[] | null;
  header?: string | null;
  encoding?: string | null;
  tool?: string | null;
  treat_as?: string | null;
  called?: string | null;
  match_by?: string | null;
  item_set?: string | null;
  level?: string | null;
  order?: string[] | null;
  missing?: string[] | null;
  not_missing?: string[] | null;
  multi_label?: string | null;
  separator?: string | null;
  merge?: Record<string, string> | null;
  similar_labels?: string | null;
  truth?: string | null;
  exclude?: string[] | null;
  include?: string[] | null;
  machines?: string[] | null;
  people?: string[] | null;
  pool_machines?: string | null;
  independent?: string | null;
  annotator_group_column?: string | null;
  date_order?: string | null;
  gold_sample?: string | null;
  join?: Record<string, string> | null;
  only_for?: Record<string, Record<string, any>> | null;
}

export interface Reading {
  receipt: Receipt;
  previews: Preview[];
  contents: Contents[];
  questions: string[];
  question: string;
  kind: "choice" | "several choices" | "rating" | "measurement" | "opinion";
  level: "nominal" | "ordinal" | "interval" | "ratio";
  numeric: boolean;
  scales: string[];
  undecided: string[];
  systems: string[];
  groupings: string[];
  may_compare: boolean;
  items: number;
  judgments: number;
  annotators: string[];
  judges: string[];
  attributes: string[];
  labels: string[];
  choices: string[];
  label_counts: [string, number][];
  lapsed: string[];
  alpha: Alpha;
  thresholds: number[];
  command: string;
  command_needs_saving: boolean;
}

export interface Receipt {
  format: string;
  unit: string;
  rows_in: number;
  rows_kept: number;
  summary: string;
  accounting: string;
  files: FileRead[];
  layout: string | null;
  questions: QuestionRead[];
  all_questions: string[];
  item_fields: string[];
  annotator_attributes: string[];
  machines: Record<string, string>;
  skipped: Entry[];
  merged: Entry[];
  missing: Record<string, number>;
  idle_annotators: string[];
  notes: string[];
}

export interface Reliability {
  cost: number | null;
  raters: number;
  reliability: number;
  reliability_low: number;
  reliability_high: number;
  judgments: number;
}

export interface Report {
  version: string;
  question: string;
  label_counts: [string, number][];
  thresholds: number[];
  receipt: string[];
  analysis: Analysis;
  agreement: Agreement;
  methods: string;
  comparison: Comparison | null;
  judging: Judging | null;
}

export interface Round {
  alpha: number | null;
  alpha_low: number | null;
  alpha_high: number | null;
  share_kept: number | null;
  accuracy: number | null;
  accuracy_low: number | null;
  accuracy_high: number | null;
  baseline: number | null;
  candidates: number;
  annotated: number;
  judgments: number;
  kept: number;
  round: string;
}

export interface Rounds {
  headline: string;
  rounds: Round[];
  next_round: number;
  moderation: BestOf[];
  moderation_reading: string;
}

export interface Sample {
  audit: Audit;
  sheet: AuditSheet;
}

export interface Savings {
  redundancy: number;
  judgments: number;
  money: number | null;
  reading: string;
}

export interface ScoreBin {
  score_from: number;
  score_to: number;
  items: number;
}

export interface Selected {
  item: string;
  text: string;
  group?: string | null;
  label?: string | null;
  why?: string | null;
  variability?: number | null;
  p?: number | null;
  score?: number | null;
}

export interface Selection {
  summary: string;
  table: Selected[];
  notes: string[];
  pick: "ambiguous" | "demonstrations" | "best";
  candidates: number;
  selected: number;
  checkpoints: string[];
  labels: string[];
}

export interface Settings {
  model: string;
  threshold: number;
  settle_after: number;
  escalate_after: number | null;
  seed: number;
}

export interface StatusCount {
  items: number;
  name: string;
  meaning: string;
  status: "settled" | "open" | "expert" | "gold" | "decided" | "unlabelled";
}

export interface Step {
  view: string;
  title: string;
  why: string;
}

export interface Stint {
  accuracy: number | null;
  seconds: number | null;
  judgments: number;
  annotator: string;
  period: string;
}

export interface Summary {
  question: string | null;
  items: number;
  annotators: number | null;
  judgments: number;
  label_counts: Record<string, number>;
  alpha: Alpha;
  model: string;
  receipt: Receipt;
  kind: "choice" | "several choices" | "rating" | "measurement" | "opinion";
  machines: number;
  version: string;
  seed: number;
  threshold: number;
  settle_after: number;
  escalate_after: number | null;
  converged: boolean;
  status: Record<string, number>;
  expected_wrong: number;
  expected_wrong_low: number;
  expected_wrong_high: number;
  by_label: LabelErrors[];
  warm_up: WarmUp;
  caveats: string[];
  undefined: Record<string, string>;
  audit: AuditReport | null;
}

export interface System {
  low: number | null;
  high: number | null;
  score: number;
  rank: number;
  rank_low: number;
  rank_high: number;
  judgments: number;
  system: string;
  win_rate?: number;
}

export interface SystemPair {
  low: number | null;
  high: number | null;
  more_items: number | null;
  difference: number;
  p_adjusted: number;
  system: string;
  other: string;
  different: boolean;
}

export interface TablePlan {
  treat_as: string;
  tool: string;
  unfold: string[];
  layout: string;
  item_column: string[];
  annotator_column: string;
  question_column: string;
  label_group: [string, string[]][];
  repeats: string;
  tick_column: string[];
  called: string;
  match_by: string;
  item_set: string;
  gold_sample: string;
  text_column: string[];
  time_column: string;
  duration_column: string;
  status_column: string;
  gold_column: [string, string[]][];
  field_column: string[];
  attribute_column: string[];
}

export interface Timeline {
  headline: string;
  worse: number;
  undated: number;
  by_files: boolean;
  periods: Period[];
  annotators: Stint[];
}

export interface Usage {
  crowd_share: number | null;
  judgments: number;
  share: number;
  label: string;
}

export interface Vote {
  label: string;
  effects: number[];
  counted: boolean;
  annotator: string | null;
  verdict: string | null;
}

export interface WarmUp {
  ready: boolean;
  progress: number;
  needs: Need[];
  explanation: string;
  caveats: string[];
  weighs_votes: boolean;
  may_be_guessing: boolean;
  beyond_chance: boolean;
  camps: boolean;
}

export interface Without {
  alpha: number | null;
  change: number | null;
  judgments: number;
  annotator: string;
}

export interface WithoutSection {
  title: string;
  note: string;
  table: Without[];
}

export interface Work {
  decisions: Record<string, Decision>;
  audit: Audit | null;
  ranking: Ranking;
  judge_test: JudgeTest;
}

export interface Workload {
  judgments: number;
  annotator: string;
  newcomer: boolean;
}
