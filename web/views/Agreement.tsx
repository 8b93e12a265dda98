import type { JSX } from "preact";
import { Figure } from "../charts/Figure";
import { alphaChart, rowName } from "../charts/forest";
import { count, estimate, fixed, levelName, percent } from "../format";
import type { Agreement, AgreementRow, QuestionAgreement } from "../python/answers";
import { useAnswer } from "../state/answer";
import { formPerStudy } from "../state/form";
import { saidOf, saying } from "../state/source";
import { revise, type Study, updating, wanted } from "../state/study";
import { Asked } from "../ui/Asked";
import { Card, Lead, More, Note, Tag } from "../ui/blocks";
import { asOptions, Button, Select } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { ALPHA_TONES } from "../ui/marks";
import { AgreementCauses } from "./AgreementCauses";
import { LEVELS, type Level } from "./LabelEditor";
import { ScaleQuestion } from "./ScaleQuestion";

const choicesFor = formPerStudy({ by: "" });

/** It lapses when its column is no longer read. */
function breakdownOf({ lineage, reading }: Study): string {
  const { by } = choicesFor(lineage).values.value;
  return reading.contents.some(({ fields }) => fields.includes(by)) ? by : "";
}

/** Agreement depends on neither the model nor the question on screen. */
export function agreementArguments(study: Study): object {
  const { files, reading, pinned } = study.source;
  return { source: { files, reading, pinned }, by: breakdownOf(study) };
}

export function AgreementView(study: Study): JSX.Element {
  const { reading } = study;
  const { bind } = choicesFor(study.lineage);
  const answer = useAnswer<Agreement>("agreement.summary", agreementArguments(study));
  const isCompared = reading.judgments > reading.items;
  const columns = answer.value?.item_columns ?? [];
  const breakdown = (
    <Select
      label="Break down by"
      options={[["", "Nothing"], ...asOptions(columns)]}
      {...bind("by")}
      value={breakdownOf(study)}
    />
  );
  return (
    <div class="view" aria-busy={study.items && updating.value}>
      <Lead title={reading.alpha.reading} />
      <ScaleQuestion {...study} />
      <Card
        title="Krippendorff’s alpha"
        actions={(columns.length > 0 || breakdownOf(study)) && breakdown}
      >
        <Asked answer={answer}>
          {({ table, questions }) => {
            const current = questions[reading.questions.indexOf(reading.question)];
            return (
              <>
                {table.some((row) => row.alpha !== null) && (
                  <Figure chart={alphaChart(table, reading.thresholds)} tabled />
                )}
                <QuestionTable rows={table} study={study} />
                {current && <Coefficients {...current} />}
              </>
            );
          }}
        </Asked>
      </Card>
      {isCompared && <AgreementCauses {...study} />}
    </div>
  );
}

export function QuestionTable({
  rows,
  study,
}: {
  rows: AgreementRow[];
  study: Study;
}): JSX.Element {
  const { question: current, questions, scales } = study.reading;
  const several = questions.length > 1;
  const name = (row: AgreementRow): JSX.Element | string =>
    several && row.group == null ? (
      <Button look="link" onClick={() => revise(() => ({ question: row.question ?? "" }))}>
        {rowName(row)}
      </Button>
    ) : (
      rowName(row)
    );
  const level = ({ question, group, level }: AgreementRow): JSX.Element | string =>
    group == null && scales.includes(question ?? "") ? (
      <Select
        bare
        label={`Level of measurement${several ? `: ${question}` : ""}`}
        options={LEVELS}
        value={(saidOf(wanted.value ?? study.source, question ?? "").level ?? level) as Level}
        onChange={(level) => revise((source) => saying(source, question ?? "", { level }))}
      />
    ) : (
      levelName(level)
    );
  return (
    <DataTable
      label="Agreement by question"
      rows={rows}
      limit={50}
      marked={(row) => several && row.question === current && row.group == null}
      columns={[
        rows.length > 1 && { title: "Question", cell: name, kind: several ? "prose" : undefined },
        { title: "Items", figure: (row) => count(row.items) },
        { title: "Level", cell: level },
        rows.length > 1 && {
          title: "Alpha",
          figure: (row) => estimate(row.alpha, row.alpha_low, row.alpha_high, 3),
        },
        rows.some((row) => row.alpha_as_rating !== null) && {
          title: "As ratings",
          figure: (row) => fixed(row.alpha_as_rating, 3),
        },
        {
          title: "Reading",
          cell: (row) => <Tag tone={ALPHA_TONES[row.verdict]}>{row.verdict}</Tag>,
        },
        { title: "Raw agreement", figure: (row) => percent(row.percent_agreement) },
        {
          title: "Unanimous",
          figure: (row) => `${count(row.unanimous_items)} of ${count(row.compared_items)}`,
        },
      ]}
    />
  );
}

function Coefficients({ coefficients, notes, icc }: QuestionAgreement): JSX.Element {
  return (
    <>
      {notes.length > 0 && (
        <Note>
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Note>
      )}
      {coefficients.some((row) => row.value !== null) && (
        <More
          title={`${icc ? "Intraclass correlations, kappa" : "Kappa, AC1"} and the other coefficients`}
        >
          <DataTable
            label="All coefficients"
            rows={coefficients}
            columns={[
              { title: "Coefficient", cell: (row) => row.coefficient },
              { title: "Value", figure: (row) => estimate(row.value, row.low, row.high, 3) },
              { title: "Note", kind: "prose", cell: (row) => row.note },
            ]}
          />
        </More>
      )}
    </>
  );
}
