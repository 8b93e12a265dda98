import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { THEMED } from "../colours";
import { Button } from "../ui/controls";
import { DataTable } from "../ui/DataTable";
import { useWidth } from "../ui/useWidth";
import { type Chart, render, saveChart } from "./chart";

interface Props {
  chart: Chart;
  /** Set where the view already shows the chart's numbers as a table. */
  tabled?: boolean;
}

export function Figure({ chart, tabled }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const [failed, setFailed] = useState(false);
  const [tableOpen, setTableOpen] = useState(false);

  useEffect(() => {
    let current = width > 0;
    if (current) {
      render(chart, THEMED, width).then(
        (svg) => current && frame.current?.replaceChildren(svg),
        () => setFailed(true),
      );
    }
    return (): void => {
      current = false;
    };
  }, [chart, width]);

  return (
    <figure class="stack" aria-label={chart.title}>
      <div ref={frame} class="chart muted" />
      {failed && <p class="muted">This chart failed to load. Its numbers are in the table.</p>}
      <div class="row small chart-actions">
        {!tabled && (
          <Button look="link" onClick={() => setTableOpen(!tableOpen)}>
            {tableOpen ? "Hide table" : "Show as table"}
          </Button>
        )}
        <SaveChart chart={chart} />
      </div>
      {!tabled && (tableOpen || failed) && <DataTable label={chart.title} {...chart.table} />}
    </figure>
  );
}

export function SaveChart({ chart }: { chart: Chart }): JSX.Element {
  return (
    <>
      {(["svg", "png"] as const).map((format) => (
        <Button
          key={format}
          look="link"
          label={`Save ${format.toUpperCase()}: ${chart.title}`}
          onClick={() => saveChart(chart, format)}
        >
          Save {format.toUpperCase()}
        </Button>
      ))}
    </>
  );
}
