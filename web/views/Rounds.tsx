// One round of building a data set with a language model, step by step.
import type { JSX } from "preact";
import { Figure } from "../charts/Figure";
import { moderationChart, roundsChart } from "../charts/rounds";
import type { Generation, Picks, Rounds } from "../python/answers";
import type { HeldFile } from "../python/client";
import { save } from "../save";
import { download, fileFrom, useAnswer } from "../state/answer";
import { form } from "../state/form";
import { picked } from "../state/intake";
import { hold } from "../state/source";
import { complain, failure, join, open, type Study } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, More, Sentences } from "../ui/blocks";
import { asOptions, Button, FilePicker, Input, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { FileField } from "../ui/FileField";
import { SelectionTable } from "./Select";

const asking = form({
  recipe: "responses",
  ownRecipe: null as HeldFile | null,
  targets: null as HeldFile | null,
  demonstrations: null as HeldFile | null,
  results: [] as HeldFile[],
  llm: "",
  n: "8",
  round: "1",
});
const picking = form({
  candidates: null as HeldFile | null,
  embeddings: null as HeldFile | null,
  label: "",
  min_score: "0.5",
  extra: "0",
  team: "",
});

/** The form outlives a study, and the next may have other labels. */
function keptLabel(study?: Study): string {
  const { label } = picking.values.value;
  return study?.reading.labels.includes(label) ? label : "";
}

export function RoundsView({ study }: { study?: Study }): JSX.Element {
  const label = keptLabel(study);
  const answer = useAnswer<Rounds>(
    "rounds.progress",
    study?.analysis && { source: study.source, label },
  );
  return (
    <>
      <Lead title="Build a data set in rounds, with a language model and people.">
        <p class="muted">
          The model writes candidates, a filter picks the ambiguous ones, and people label those.
          This page writes the requests as a file, and sends nothing anywhere.
        </p>
      </Lead>
      <Generate />
      <Pick study={study} />
      {study && <Asked answer={answer}>{(rounds) => <SoFar {...rounds} study={study} />}</Asked>}
    </>
  );
}

function Generate(): JSX.Element {
  const { bind, set, values } = asking;
  const { ownRecipe, recipe, targets, results, ...rest } = values.value;
  const request = targets ? { ...rest, targets, recipe: ownRecipe ?? recipe } : undefined;
  const pool = rest.demonstrations;
  const isReady = rest.llm.trim() !== "" || results.length > 0 || ownRecipe !== null;
  const answer = useAnswer<Generation>(
    "rounds.generation",
    request && isReady ? { ...request, results } : undefined,
  );

  function bring(files: File[]): void {
    const name = `candidates-round-${rest.round}.csv`;
    picked(files)
      .then(async (results) => {
        const content = await fileFrom("rounds.generated", { ...request, results });
        failure.value = null;
        set({ results });
        picking.set({ candidates: hold(name, content) });
      })
      .catch(complain);
  }

  const tryExample = (): Promise<void> =>
    fileFrom("rounds.example_targets").then(
      (content) => set({ targets: hold("synthetic-targets.csv", content) }),
      complain,
    );
  return (
    <Card title="1. Generate candidates">
      <div class="fields">
        {!ownRecipe && (
          <Select
            label="Recipe"
            hint={
              recipe === "questions" ? "From a column of titles." : "From a column of questions."
            }
            options={[
              ["questions", "Questions"],
              ["responses", "Responses"],
            ]}
            {...bind("recipe")}
          />
        )}
        <Input label="Model" hint="As your provider names it." {...bind("llm")} />
        <Input kind="number" label="Replies" hint="For each target and class." {...bind("n")} />
        <Input kind="number" label="Round" {...bind("round")} />
      </div>
      <div class="row">
        <FileField {...bind("targets")}>Choose the targets</FileField>
        {!targets && (
          <Button look="link" onClick={tryExample}>
            Use synthetic ones
          </Button>
        )}
        <FileField {...bind("demonstrations")}>Choose demonstrations</FileField>
        {pool && <Button onClick={() => save(pool.name, pool.content)}>{pool.name}</Button>}
        <FileField {...bind("ownRecipe")}>Choose your own recipe</FileField>
      </div>
      {request && !isReady && <p class="small muted">Name the model, to get its requests.</p>}
      {request && isReady && (
        <Asked answer={answer}>
          {({ summary, notes, example_prompt }) => (
            <>
              <p role="status">
                {summary} {notes.join(" ")}
              </p>
              <More title="The first prompt">
                <pre>{example_prompt}</pre>
              </More>
            </>
          )}
        </Asked>
      )}
      {request && isReady && (
        <div class="row">
          <Button
            onClick={() =>
              download("requests.jsonl", "rounds.generated", { ...request, results: [] })
            }
          >
            requests.jsonl
          </Button>
          <span class="small muted">Run it as an OpenAI batch, then</span>
          <FilePicker onPick={bring}>Bring the results</FilePicker>
          {results.length > 0 && (
            <Button look="link" onClick={() => set({ results: [] })}>
              Remove the results
            </Button>
          )}
        </div>
      )}
      {request && isReady && results.length === 0 && (
        <p class="small muted">
          A saved study does not hold this step. To bring the results on a later visit, keep the
          targets{pool && " and the demonstrations"}, and fill in these fields as they are now.
        </p>
      )}
    </Card>
  );
}

function Pick({ study }: { study?: Study }): JSX.Element {
  const { bind, set, values } = picking;
  const { candidates, embeddings, team, ...rest } = { ...values.value, label: keptLabel(study) };
  const args = candidates
    ? { ...rest, candidates, source: study?.source, ...(embeddings && { embeddings }) }
    : undefined;
  const answer = useAnswer<Picks>("rounds.picks", args);
  const people = team || (study?.reading.annotators.slice(0, 3).join(", ") ?? "");
  const canFilter = study !== undefined && candidates !== null;

  function addAnswers(files: File[]): void {
    const all = picked(files).then((answers) => [...answers, ...(candidates ? [candidates] : [])]);
    if (study) join(all);
    else open(all);
  }

  return (
    <>
      <Card title="2. Filter them, and pick the ambiguous">
        <div class="row">
          <FileField {...bind("candidates")}>Choose candidates</FileField>
          {candidates && (
            <Button onClick={() => save(candidates.name, candidates.content)}>
              {candidates.name}
            </Button>
          )}
          {canFilter && <FileField {...bind("embeddings")}>Choose embeddings</FileField>}
        </div>
        {candidates && (
          <div class="fields">
            <Input
              kind="number"
              label="Extras"
              hint="Beyond one for each group."
              {...bind("extra")}
            />
            {canFilter && (
              <Select
                label="Keep only"
                options={[["", "Any label"], ...asOptions(study.reading.labels)]}
                {...bind("label")}
                value={rest.label}
              />
            )}
            {canFilter && rest.label && (
              <Input
                kind="number"
                label="Lowest score"
                hint="Its least probability."
                {...bind("min_score")}
              />
            )}
          </div>
        )}
        {args && (
          <Asked answer={answer}>
            {({ said, picked }) => (
              <>
                <Sentences of={said} />
                <SelectionTable rows={picked} limit={5} />
                {study && (
                  <p>
                    <Button onClick={() => download("checkpoints.csv", "rounds.checkpoints", args)}>
                      checkpoints.csv
                    </Button>
                  </p>
                )}
              </>
            )}
          </Asked>
        )}
      </Card>
      {args && (
        <Card title="3. Have people label them">
          <div class="fields roomy">
            <Input
              label="Who will label"
              hint="Names, with commas between."
              placeholder={people}
              value={team}
              onChange={(team) => set({ team })}
            />
          </div>
          <div class="row">
            {["batch.xlsx", "batch.csv"].map((name) => (
              <Button
                key={name}
                onClick={() => download(name, "rounds.batch", { ...args, team: people })}
              >
                {name}
              </Button>
            ))}
            <span class="small muted">Have its last column filled in, then</span>
            <FilePicker onPick={addAnswers}>Add the answers</FilePicker>
          </div>
          {candidates && !study?.source.files.some(({ id }) => id === candidates.id) && (
            <p class="small muted">
              A saved study holds the candidates only once answers are added. If those come on a
              later visit, download {candidates.name} now, and choose it again in step 2.
            </p>
          )}
        </Card>
      )}
    </>
  );
}

function SoFar({ study, ...own }: Rounds & { study: Study }): JSX.Element {
  const chart = roundsChart(own.rounds);
  const args = { source: study.source };

  function renew(): void {
    fileFrom("rounds.pool", args).then((content) => {
      asking.set({
        demonstrations: hold("pool.csv", content),
        results: [],
        round: String(own.next_round),
      });
      picking.set({ candidates: null });
      scrollTo(0, 0);
    }, complain);
  }

  return (
    <>
      <Card title="The rounds so far">
        <p>{own.headline}</p>
        {own.rounds.length > 1 && <Figure chart={chart} tabled />}
        <DataTable label="Rounds" {...chart.table} />
        {own.rounds.some((row) => row.accuracy != null) && (
          <div class="row">
            <Button look="button primary" onClick={renew}>
              Renew the pool for round {own.next_round}
            </Button>
            <Button onClick={() => download("pool.csv", "rounds.pool", args)}>pool.csv</Button>
            <span class="small muted">
              Items that are clear to people, and hard for the filter.
            </span>
          </div>
        )}
      </Card>
      {own.moderation_reading && (
        <Card title="What moderation gains">
          <p>{own.moderation_reading}</p>
          {own.moderation.length > 0 && <Figure chart={moderationChart(own.moderation)} />}
        </Card>
      )}
    </>
  );
}
