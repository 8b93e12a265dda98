import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { counted } from "../format";
import { picked } from "../state/intake";
import { forget, holdsStudy, isKept, isUnsaved, keepHere, saveStudy } from "../state/saving";
import {
  canRedo,
  canUndo,
  join,
  open,
  redo,
  revise,
  type Study,
  study,
  undo,
  wanted,
} from "../state/study";
import { canWatch, startWatching, watch } from "../state/watch";
import { asOptions, Button, FilePicker, Select } from "../ui/controls";
import { tabsFor } from "./views";

export function Masthead({ tab }: { tab: string }): JSX.Element {
  // On a phone the row of views scrolls.
  useEffect(() => {
    document
      .querySelector(".tabs [aria-current]")
      ?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [tab]);
  return (
    <header class="masthead">
      <div class="column">
        <div class="row">
          <a class="brand" href="#overview">
            <img src={new URL("icon.svg", import.meta.url).href} alt="" width="26" height="26" />
            howsure
          </a>
          {study.value && <StudyControls {...study.value} />}
        </div>
        {study.value && (
          <div class="views">
            <nav class="tabs" aria-label="Views">
              {tabsFor(study.value).map(([name, title]) => (
                <a
                  key={name}
                  id={name}
                  href={`#${name}`}
                  aria-current={name === tab ? "page" : undefined}
                >
                  {title}
                </a>
              ))}
            </nav>
            <History />
          </div>
        )}
      </div>
    </header>
  );
}

function History(): JSX.Element {
  return (
    <div class="small history">
      <Button look="link" disabled={!canUndo.value} onClick={undo}>
        Undo
      </Button>
      <Button look="link" disabled={!canRedo.value} onClick={redo}>
        Redo
      </Button>
      {!isKept.value && (
        <Button look="link" onClick={keepHere}>
          Keep in this browser
        </Button>
      )}
      {isKept.value && (
        <span class="muted">{holdsStudy.value ? "Kept in this browser" : "Keeping…"}</span>
      )}
      {holdsStudy.value && (
        <Button look="link" onClick={forget}>
          Forget
        </Button>
      )}
    </div>
  );
}

function StudyControls({ source, reading }: Study): JSX.Element {
  const [first, ...others] = source.files.filter(({ name }) => !/(^|\/)\.[^./]/.test(name));
  return (
    <>
      <span class="study-name">
        {first?.name}
        {others.length > 0 && ` and ${counted(others.length, "more file")}`}
      </span>
      {reading.questions.length > 1 && (
        <div class="question">
          <Select
            label="Question"
            options={asOptions(reading.questions)}
            value={wanted.value?.question ?? reading.question}
            onChange={(question) => revise(() => ({ question }))}
          />
        </div>
      )}
      <div class="study-actions">
        <FilePicker onPick={(files) => open(picked(files))}>New study</FilePicker>
        <FilePicker onPick={(files) => join(picked(files))}>Add files</FilePicker>
        {canWatch && !watch.value && (
          <Button look="button not-on-phones" onClick={startWatching}>
            Watch a folder
          </Button>
        )}
        <Button look={isUnsaved.value ? "button primary" : "button"} onClick={saveStudy}>
          Save study
        </Button>
      </div>
    </>
  );
}
