// Which view answers to which address.
import type { JSX } from "preact";
import { type Fitted, hasDraft, isAllGold, type Study } from "../state/study";
import { AgreementView } from "../views/Agreement";
import { Annotators } from "../views/Annotators";
import { Audit } from "../views/Audit";
import { CodebookView } from "../views/Codebook";
import { Export } from "../views/Export";
import { GroupsView } from "../views/Groups";
import { Judges } from "../views/Judges";
import { Labels } from "../views/Labels";
import { NextBatch } from "../views/NextBatch";
import { Overview } from "../views/Overview";
import { PlanView } from "../views/Plan";
import { Review } from "../views/Review";
import { RoundsView } from "../views/Rounds";
import { SelectView } from "../views/Select";
import { Systems } from "../views/Systems";
import { Time } from "../views/Time";
import { Unfitted } from "../views/Unfitted";
import { Welcome } from "../views/Welcome";

export interface View {
  name: string;
  title?: string;
  /** The tab that it sits under, if it has none of its own. */
  tab?: string;
  content: JSX.Element;
}

type Draw = (study: Study) => JSX.Element;

function fitted(Content: (study: Fitted) => JSX.Element | null): Draw {
  return ({ analysis, ...study }): JSX.Element =>
    analysis ? <Content {...study} analysis={analysis} /> : <Unfitted />;
}

type Wanted = (study: Study) => boolean;

const hasGrades: Wanted = ({ reading }) => !["measurement", "opinion"].includes(reading.kind);
const hasChoices: Wanted = ({ reading }) => reading.kind.includes("choice");
const inDoubt =
  (isWanted: Wanted): Wanted =>
  (study): boolean =>
    isWanted(study) && !isAllGold(study.analysis) && study.analysis?.summary.annotators !== 1;

/** A view is offered only for the studies of which it has something to say. */
const STUDY_VIEWS = new Map<string, [string, Draw, Wanted?]>([
  ["overview", ["Overview", (study): JSX.Element => <Overview {...study} />]],
  [
    "systems",
    [
      "Systems",
      (study): JSX.Element => <Systems {...study} />,
      (study): boolean => study.reading.may_compare,
    ],
  ],
  [
    "judges",
    [
      "Judges",
      (study): JSX.Element => <Judges {...study} />,
      ({ reading }): boolean => reading.judges.length > 0,
    ],
  ],
  ["labels", ["Labels", fitted(Labels)]],
  ["review", ["Review", fitted(Review), inDoubt(hasGrades)]],
  ["annotators", ["Annotators", fitted(Annotators)]],
  ["groups", ["Groups", fitted(GroupsView), ({ analysis }): boolean => Boolean(analysis?.groups)]],
  ["time", ["Time", fitted(Time), ({ analysis }): boolean => Boolean(analysis?.timeline)]],
  ["agreement", ["Agreement", (study): JSX.Element => <AgreementView {...study} />]],
  ["codebook", ["Codebook", fitted(CodebookView), inDoubt(hasChoices)]],
  ["audit", ["Audit", fitted(Audit), hasGrades]],
  ["export", ["Export", fitted(Export)]],
]);

/** These work with no study, too. */
const PLAN_VIEWS = new Map<string, [string, (props: { study?: Study }) => JSX.Element]>([
  ["plan", ["Budget", PlanView]],
  ["next", ["Next batch", NextBatch]],
  ["rounds", ["Rounds", RoundsView]],
  ["select", ["Select examples", SelectView]],
]);

export const tabsFor = (study: Study): [string, string][] =>
  [...STUDY_VIEWS]
    .filter(([, [, , isWanted]]) => isWanted?.(study) ?? true)
    .map(([name, [title]]): [string, string] => [name, title])
    .toSpliced(-1, 0, ["plan", "Plan"]);

export function viewFor(name: string, study: Study | null): View {
  const planView = PLAN_VIEWS.get(name);
  if (hasDraft.value && !["review", "audit", "labels"].includes(name)) {
    return { name, title: "Updating", content: <Unfitted title="Taking in your work…" /> };
  }
  if (planView) {
    const [title, Content] = planView;
    const content = (
      <>
        <PlanTabs current={name} />
        <Content study={study ?? undefined} />
      </>
    );
    return { name, title, tab: "plan", content };
  }
  if (!study) return { name: "welcome", content: <Welcome /> };
  const view = tabsFor(study).some(([own]) => own === name) && STUDY_VIEWS.get(name);
  return view ? { name, title: view[0], content: view[1](study) } : viewFor("overview", study);
}

function PlanTabs({ current }: { current: string }): JSX.Element {
  return (
    <nav class="row" aria-label="Kinds of plan">
      {[...PLAN_VIEWS].map(([name, [title]]) => (
        <a key={name} class="pill" href={`#${name}`} aria-current={name === current || undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}
