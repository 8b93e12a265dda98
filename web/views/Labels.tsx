import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import {
  count,
  counted,
  estimate,
  fixed,
  labelProbability,
  percent,
  percentInterval,
} from "../format";
import type { Analysis, Items, StatusCount } from "../python/answers";
import { formPerStudy } from "../state/form";
import { type Fitted, type Study, updating } from "../state/study";
import { Lead, Tag, type Tone } from "../ui/blocks";
import { asOptions, Input, Select } from "../ui/controls";
import { Bar, colourOf, LabelName } from "../ui/marks";
import { useWidth } from "../ui/useWidth";
import { VirtualList } from "../ui/VirtualList";
import { ItemDialog } from "./ItemDialog";
import {
  FILTERS,
  matching,
  NO_QUERY,
  ORDERS,
  ordered,
  SCORE_ORDERS,
  SHARE_ORDERS,
  titles,
} from "./labelQuery";
import { ModelSettings } from "./ModelSettings";
import { ScaleQuestion } from "./ScaleQuestion";
import { Unfitted } from "./Unfitted";

const queryFor = formPerStudy(NO_QUERY);

const STATUS_TONES: Partial<Record<StatusCount["status"], Tone>> = {
  settled: "good",
  gold: "good",
  decided: "good",
  expert: "warn",
};
const ROW_PX = { wide: 78, narrow: 136 };
const NARROW_PX = 760;

export function Labels({ items, ...study }: Fitted): JSX.Element {
  return items ? <Listed {...study} items={items} /> : <Unfitted />;
}

function Listed(study: Required<Study>): JSX.Element {
  const { items } = study;
  const { leads, summary } = study.analysis;
  const hasGrades = !["measurement", "opinion"].includes(summary.kind);
  const { values, bind } = queryFor(study.lineage, study.reading.question);
  const query = values.value;
  const [opened, setOpened] = useState<string>();
  const frame = useRef<HTMLDivElement>(null);
  const layout = useWidth(frame) < NARROW_PX ? "narrow" : "wide";

  const inOrder = useMemo(() => ordered(items, query.order), [items, query.order]);
  const rows = useMemo(() => matching(items, inOrder, query), [inOrder, query]);
  return (
    <>
      <Lead title={leads.labels} />
      <ScaleQuestion {...study} />
      {(hasGrades || study.source.settings.model !== "auto") && <ModelSettings {...study} />}
      <div ref={frame} class={`card stack ${layout}`} aria-busy={updating.value}>
        <div class="fields filters">
          <Input label="Search" kind="search" placeholder="Id or text" {...bind("search")} />
          {hasGrades && (
            <>
              <Select label="Show" options={titles(FILTERS)} {...bind("filter")} />
              <Select
                label="Label"
                options={[["", "Any"], ...asOptions(study.reading.labels)]}
                {...bind("label")}
              />
            </>
          )}
          <Select
            label="Sort by"
            options={titles(items.score ? SCORE_ORDERS : items.share ? SHARE_ORDERS : ORDERS)}
            {...bind("order")}
          />
        </div>
        <p class="small muted" role="status">
          {count(rows.length)} of {counted(items.item.length, "item")}. Open one to see who said
          what.
        </p>
        <VirtualList
          label="Labels"
          length={rows.length}
          rowHeight={ROW_PX[layout]}
          query={JSON.stringify(query)}
        >
          {(position) => (
            <Row analysis={study.analysis} of={items} at={rows[position] ?? 0} onOpen={setOpened} />
          )}
        </VirtualList>
      </div>
      {opened !== undefined && (
        <ItemDialog item={opened} study={study} onClose={() => setOpened(undefined)} />
      )}
    </>
  );
}

function Row({
  analysis: { summary, overview },
  of,
  at,
  onOpen,
}: {
  analysis: Analysis;
  of: Items;
  at: number;
  onOpen(item: string): void;
}): JSX.Element {
  const [item = "", text, label, status = "open"] = [
    of.item[at],
    of.text[at],
    of.label[at],
    of.status[at],
  ];
  const [p, low, high] = [of.p[at], of.p_low[at] ?? 0, of.p_high[at] ?? 1];
  const [score, share] = [of.score?.[at], of.share?.[at]];
  const [least = 0, most = 1] = [overview.scores[0]?.score_from, overview.scores.at(-1)?.score_to];
  const along = (value?: number | null): number | undefined =>
    value == null ? undefined : (value - least) / (most - least);
  return (
    <button type="button" class="decision" onClick={() => onOpen(item)}>
      <span class="what">
        <span class={text ? "small muted line" : "line"}>{item}</span>
        {text && <span class="lines">{text.slice(0, 400)}</span>}
      </span>
      <span class="answer">
        {score != null && (
          <>
            <span class="verdict">
              <span class="number">{estimate(score, of.score_low?.[at], of.score_high?.[at])}</span>{" "}
              <span class="small muted">mean {fixed(of.mean?.[at])}</span>
            </span>
            <Bar
              value={along(score) ?? 0}
              colour="var(--accent)"
              low={along(of.score_low?.[at])}
              high={along(of.score_high?.[at])}
            />
            <span class="small muted line">{of.votes[at]}</span>
          </>
        )}
        {score == null && label != null && (
          <>
            <span class="verdict">
              <LabelName label={label} />{" "}
              <span class="number">
                {status === "gold"
                  ? "known"
                  : share != null
                    ? `${percent(share)} ${percentInterval(of.share_low?.[at], of.share_high?.[at])}`
                    : p != null && labelProbability(p, low, high, summary.threshold)}
              </span>
            </span>
            {share != null && (
              <Bar
                value={share}
                low={of.share_low?.[at] ?? 0}
                high={of.share_high?.[at] ?? 1}
                colour={colourOf(label)}
              />
            )}
            {p != null && <Bar value={p} low={low} high={high} colour={colourOf(label)} />}
            <span class="small muted line">{of.votes[at]}</span>
          </>
        )}
      </span>
      <span class="tags">
        {((score ?? share) == null || !["open", "expert"].includes(status)) && (
          <Tag tone={STATUS_TONES[status]}>{status}</Tag>
        )}
        {of.note[at] && <Tag>note</Tag>}
        {score == null && (
          <>
            {of.tie[at] && <Tag>tied vote</Tag>}
            {of.differs_from_majority[at] && <Tag tone="warn">not the majority</Tag>}
            {of.changes_with_model[at] && <Tag>models differ</Tag>}
            {of.codebook_flag[at] && (
              <Tag tone="bad">{of.divides_groups?.[at] ? "divides groups" : "codebook"}</Tag>
            )}
          </>
        )}
      </span>
    </button>
  );
}
