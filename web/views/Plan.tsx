import type { JSX } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { Figure } from "../charts/Figure";
import { costChart, precisionChart, reliabilityChart } from "../charts/plans";
import type { Plan } from "../python/answers";
import { useAnswer } from "../state/answer";
import { form, formPerStudy } from "../state/form";
import { keepInAddress, route } from "../state/route";
import { reopened } from "../state/saving";
import { isRated, type Study } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, More, Note, Sentences } from "../ui/blocks";
import { Check, CopyButton, Input } from "../ui/controls";
import { DataTable } from "../ui/DataTable";

const DEFAULTS = {
  items: "500",
  accuracy: "0.75",
  classes: "3",
  target_ci: "0.10",
  cost: "0.08",
  budget: "",
  target_accuracy: "",
  target_reliability: "",
  shares: "",
  spread: "",
  min_annotators: "",
  max_annotators: "8",
};
type Name = keyof typeof DEFAULTS;

const inputs = form(DEFAULTS);
const basisFor = formPerStudy({ pilot: true });

function planArguments(study?: Study): object {
  const { accuracy, classes, shares, spread, target_reliability, ...always } = inputs.values.value;
  return study && basisFor(study.lineage).values.value.pilot
    ? {
        source: study.source,
        ...always,
        ...(isRated(study.reading.kind) && { target_reliability }),
      }
    : { accuracy, classes, shares, spread, ...always };
}

function useAddress(pilot: boolean, study?: Study): void {
  const shared = Object.entries(route.value.inputs).filter(([name]) => name in DEFAULTS);
  useLayoutEffect(() => {
    if (shared.length > 0) inputs.set({ ...DEFAULTS, ...Object.fromEntries(shared) });
  }, [route.value]);
  // A link's plan is the same for whoever opens it, whatever study they have at hand.
  useLayoutEffect(() => {
    const hasNoPilot = shared.length > 0 && !("pilot" in route.value.inputs);
    if (study && hasNoPilot) basisFor(study.lineage).set({ pilot: false });
  }, [route.value, reopened.value]);
  useEffect(() => {
    const worthSharing = ([name, value]: [string, string]): boolean =>
      value !== "" || DEFAULTS[name as Name] !== "";
    const shown = Object.entries(inputs.values.value).filter(worthSharing);
    keepInAddress(Object.fromEntries(pilot ? [...shown, ["pilot", "1"]] : shown));
  }, [inputs.values.value, route.value, pilot]);
}

export function PlanView({ study }: { study?: Study }): JSX.Element {
  const basis = basisFor(study?.lineage);
  const pilot = study !== undefined && basis.values.value.pilot;
  useAddress(pilot, study);
  const answer = useAnswer<Plan>("planning.plan", planArguments(study));
  const field = (name: Name, label: string, hint: string): JSX.Element => (
    <Input
      label={label}
      hint={hint}
      kind={name === "shares" ? "text" : "number"}
      {...inputs.bind(name)}
    />
  );
  return (
    <>
      <Lead title="How many annotators do I need?" />
      {!study && "pilot" in route.value.inputs && (
        <Note tone="warn">
          <p>
            The plan that was shared rests on a pilot study, which a link does not carry. The one
            below is a different plan, from an assumed accuracy. Drop the pilot’s files, or its
            saved study, to see the shared one.
          </p>
        </Note>
      )}
      <div class="card stack">
        {study && <Check label="Use this study as the pilot" {...basis.bind("pilot")} />}
        <div class="fields">
          {field("items", "Items", "How many you will have labelled.")}
          {!pilot &&
            field("accuracy", "Annotator accuracy", "The share that one person gets right.")}
          {!pilot && field("classes", "Labels", "How many there are to choose from.")}
          {field("target_ci", "Target width", "Of alpha’s interval: 0.10 is ±0.05.")}
          {pilot &&
            isRated(study.reading.kind) &&
            field("target_reliability", "Target reliability", "Of an item’s mean: 0.8 if empty.")}
          {field("cost", "Cost per judgment", "In any currency.")}
          {field("budget", "Budget", "Optional: what does this much buy?")}
        </div>
        <More
          title="A target accuracy and more"
          open={
            pilot ||
            (["target_accuracy", "shares", "spread"] as const).some(
              (name) => inputs.values.value[name],
            )
          }
        >
          <div class="fields">
            {field(
              "target_accuracy",
              "Target accuracy",
              "In place of a budget: what does it cost?",
            )}
            {!pilot && field("shares", "Label shares", "If uneven, as in 0.7, 0.2, 0.1.")}
            {!pilot && field("spread", "Spread of accuracy", "Standard deviation between people.")}
            {field("min_annotators", "Fewest annotators", "Per item. Optional.")}
            {field("max_annotators", "Most annotators", "Per item.")}
          </div>
        </More>
      </div>
      <Asked answer={answer}>{(plan) => <Advice {...plan} />}</Asked>
    </>
  );
}

function Advice(plan: Plan): JSX.Element {
  const [precision, cost] = [precisionChart(plan), costChart(plan)];
  return (
    <>
      <div class="note row apart">
        <p class="recommendation" role="status">
          {plan.recommendation}
        </p>
        <CopyButton text={plan.recommendation}>Copy</CopyButton>
      </div>
      <Sentences of={plan.notes} />
      <div class="columns">
        <Card title="How precise agreement will be">
          {plan.precision !== plan.recommendation && <p class="muted">{plan.precision}</p>}
          <Figure chart={precision} tabled />
          <p class="muted">{plan.double_coding}</p>
        </Card>
        {plan.reliability.length > 0 && (
          <Card title="How reliable a mean rating will be">
            <Figure chart={reliabilityChart(plan)} />
          </Card>
        )}
        {plan.curves.length > 0 && (
          <Card title="How accurate the labels will be">
            <Figure chart={cost} />
            <p class="muted">{plan.accuracy_means}</p>
          </Card>
        )}
      </div>
      <Card title="The same number of annotators on every item">
        <DataTable label="Plan" {...precision.table} />
      </Card>
    </>
  );
}
