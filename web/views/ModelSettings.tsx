import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Settings } from "../python/answers";
import { isRated, type Study, setSettings, wanted } from "../state/study";
import { More } from "../ui/blocks";
import { Input, type Options, Select } from "../ui/controls";

const MODELS: Options<string> = [
  ["auto", "Auto (recommended)"],
  ["glad", "GLAD"],
  ["dawid-skene", "Dawid-Skene"],
  ["mace", "MACE"],
  ["majority", "Majority vote"],
];

export function ModelSettings({ source, reading }: Study): JSX.Element {
  const { settings } = wanted.value ?? source;
  return (
    <div class="settings">
      <Select
        label={isRated(reading.kind) ? "Model of the likeliest grade" : "Model"}
        options={MODELS}
        value={settings.model}
        onChange={(model) => setSettings({ model })}
      />
      <StatusRules settings={settings} />
    </div>
  );
}

export function StatusRules({ settings }: { settings: Settings }): JSX.Element {
  const [changes, setChanges] = useState<Record<string, string>>({});
  const { model: _, ...rules } = settings;
  useEffect(() => setChanges({}), Object.values(rules));
  const field = (name: keyof Settings, label: string, hint: string): JSX.Element => (
    <Input
      kind="number"
      label={label}
      hint={hint}
      value={changes[name] ?? String(settings[name] ?? "")}
      onChange={(value) => setChanges({ ...changes, [name]: value })}
    />
  );
  return (
    <More title="When a label counts as settled">
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          setSettings(changes);
        }}
      >
        <div class="fields">
          {field("threshold", "Threshold", "The probability that settles a label.")}
          {field("settle_after", "Settle after", "The fewest judgments that can settle it.")}
          {field(
            "escalate_after",
            "Escalate after",
            "Judgments before an expert decides. Optional.",
          )}
          {field("seed", "Seed", "For random draws, such as the next batch’s.")}
        </div>
        <p>
          <button type="submit" class="button primary">
            Apply
          </button>
        </p>
      </form>
    </More>
  );
}
