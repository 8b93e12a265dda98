// How the files are read: the reading in use or those on offer, and the user's corrections.
import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { Offer, Reading, ReadOptions } from "../python/answers";
import { useAnswer } from "../state/answer";
import { goldFiles, own, type Source, saidOf } from "../state/source";
import { More } from "../ui/blocks";
import { Button } from "../ui/controls";
import { ReadingOptions } from "./ReadingOptions";
import { type Roles, RoleTable } from "./RoleTable";

interface Props {
  source: Source;
  /** With neither of these, the files could not be read. */
  current?: Reading;
  offers?: Offer[];
  onApply(source: Source): void;
}

interface Corrections {
  changes: ReadOptions;
  /** By table. */
  roles: Record<string, Roles>;
}

const NONE: Corrections = { changes: {}, roles: {} };
const MOST_TABLES = 4;

export function ReadingEditor({ source, current, offers, onApply }: Props): JSX.Element {
  const [chosen, setChosen] = useState(offers?.[0]);
  const [corrections, setCorrections] = useState(NONE);
  const { changes, roles } = corrections;
  const reading = chosen?.options ?? source.reading;
  const isCorrected = corrections !== NONE;
  const isUnread = !current && !chosen;
  const answer = useAnswer<Offer>(
    "reading.tried",
    isCorrected || isUnread ? { source: { ...source, reading }, ...corrections } : undefined,
  );
  const tried = answer.value;
  const previews = (tried ?? chosen ?? current)?.previews ?? [];

  function choose(offer?: Offer): void {
    setChosen(offer);
    setCorrections(NONE);
  }

  function change(more: ReadOptions): void {
    const keepsColumns = !("layout" in more || "header" in more || "encoding" in more);
    setCorrections({ changes: { ...changes, ...more }, roles: keepsColumns ? roles : {} });
  }

  return (
    <div class="stack" aria-busy={answer.stale}>
      <div class={offers ? "asking" : undefined}>
        <div class="stack">
          {previews.slice(0, MOST_TABLES).map((preview) => (
            <RoleTable
              key={preview.name}
              preview={preview}
              changed={own(roles, preview.name) ?? {}}
              onChange={(changed) =>
                setCorrections({ changes, roles: { ...roles, [preview.name]: changed } })
              }
            />
          ))}
          {isCorrected && (
            <p role="status" class={`note ${tried?.works === false ? "warn" : ""}`}>
              {answer.problem?.message ?? tried?.summary ?? "Working it out…"}
            </p>
          )}
          {(isCorrected || chosen) && (
            <div class="row">
              <Button
                look="button primary"
                disabled={isCorrected && (answer.stale || !tried?.works)}
                onClick={() => onApply({ ...source, reading: tried?.options ?? reading })}
              >
                Read it this way
              </Button>
              {isCorrected && <Button onClick={() => choose(chosen)}>Cancel</Button>}
            </div>
          )}
        </div>
        {offers && (
          <Offers offers={offers} chosen={isCorrected ? undefined : chosen} onChoose={choose} />
        )}
      </div>
      <More title="Layout, header, encoding and missing values">
        <ReadingOptions
          options={{ ...reading, ...changes }}
          layout={isUnread ? undefined : previews[0]?.layout}
          markers={current && Object.keys(current.receipt.missing).filter(Boolean)}
          onChange={change}
        />
        {Object.keys(source.reading).length > 0 && (
          <p>
            <Button onClick={() => onApply(uncorrected(source))}>Undo my corrections</Button>
          </p>
        )}
      </More>
    </div>
  );
}

/** Known answers stay known answers. */
function uncorrected(source: Source): Source {
  const gold = goldFiles(source).map(({ name }) => [name, saidOf(source, name)]);
  const reading = gold.length > 0 ? { only_for: Object.fromEntries(gold) } : {};
  return { ...source, reading, pinned: null };
}

interface OffersProps {
  offers: Offer[];
  chosen?: Offer;
  onChoose(offer: Offer): void;
}

const LONGEST_TITLE = 220; // characters

function Offers({ offers, chosen, onChoose }: OffersProps): JSX.Element {
  const name = useId();
  // Where all have the same counts, what tells them apart stands out instead.
  const leadsWithSense =
    offers.length > 1 &&
    new Set(offers.map(({ summary }) => summary.split(". ")[0])).size === 1 &&
    offers.every(({ summary }) => summary.length < LONGEST_TITLE);
  return (
    <fieldset class="offers">
      <legend class="unseen">Readings</legend>
      {offers.map((offer, place) => {
        const [counts, ...rest] = offer.summary.split(". ");
        const sense = rest.join(". ");
        return (
          <label key={place}>
            <input
              type="radio"
              name={name}
              checked={offer === chosen}
              onChange={() => onChoose(offer)}
            />
            <span>
              <strong>{leadsWithSense ? sense : counts}</strong>{" "}
              <span class="small muted">{leadsWithSense ? counts : sense}</span>
            </span>
          </label>
        );
      })}
    </fieldset>
  );
}
