import type { JSX } from "preact";
import { counted } from "../format";
import { picked } from "../state/intake";
import { join, open, revise, type Study, study, wanted } from "../state/study";
import { canWatch, startWatching, watch } from "../state/watch";
import { asOptions, Button, FilePicker, Select } from "../ui/controls";
import { TABS } from "./views";

export function Masthead({ tab }: { tab: string }): JSX.Element {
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
          <nav class="tabs" aria-label="Views">
            {TABS.map(([name, title]) => (
              <a key={name} href={`#${name}`} aria-current={name === tab ? "page" : undefined}>
                {title}
              </a>
            ))}
          </nav>
        )}
      </div>
    </header>
  );
}

function StudyControls({ source, reading }: Study): JSX.Element {
  const [first, ...others] = source.files;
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
        {canWatch && !watch.value && <Button onClick={startWatching}>Watch a folder</Button>}
      </div>
    </>
  );
}
