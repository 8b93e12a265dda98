// A chart is drawn the same way for the page, for a saved image and for the report.
import type { PlotOptions } from "@observablehq/plot";
import { PAPER, type Palette } from "../colours";
import { save } from "../save";
import type { TableProps } from "../ui/DataTable";

export interface Canvas {
  Plot: typeof import("./plot");
  palette: Palette;
  width: number;
}

// biome-ignore lint/suspicious/noExplicitAny: a list of charts holds every kind of row
export interface Chart<Row = any> {
  /** The saved file's name, without its ending. */
  name: string;
  title: string;
  table: Omit<TableProps<Row>, "label">;
  draw(canvas: Canvas): PlotOptions;
}

const PAPER_WIDTH = 720;
const PNG_SCALE = 3;
const FONT_PX = 12;
const LETTER_PX = 6.8;

export async function render(chart: Chart, palette: Palette, width: number): Promise<SVGElement> {
  const Plot = await import("./plot");
  const svg = Plot.plot({ width, ...chart.draw({ Plot, palette, width }) }) as SVGElement;
  // Plot's own style element would break the security policy, and attributes suit every editor.
  svg.querySelector("style")?.remove();
  for (const part of svg.querySelectorAll("[aria-label]")) part.removeAttribute("aria-label");
  const attributes = {
    role: "img",
    "aria-label": chart.title,
    color: palette.muted.startsWith("#") ? palette.muted : "inherit",
    "font-family": "Inter, Helvetica, Arial, sans-serif",
    "font-size": String(FONT_PX),
  };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, value);
  return svg;
}

export const onPaper = (chart: Chart): Promise<SVGElement> => render(chart, PAPER, PAPER_WIDTH);

export async function saveChart(chart: Chart, format: "svg" | "png"): Promise<void> {
  const markup = new XMLSerializer().serializeToString(await onPaper(chart));
  save(`${chart.name}.${format}`, format === "svg" ? markup : await toPng(markup));
}

async function toPng(markup: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = PAPER.card;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export interface NameAxis {
  margin: number;
  /** The name at a position, wrapped or cut to fit the margin. */
  name(position: number): string;
}

/** Room for users' names along an axis. Rows go by position, since cut names can coincide. */
export function nameAxis(names: readonly string[], room: number, wrap = false): NameAxis {
  // XML cannot hold control characters, and a line break would spill into the next row.
  const letters = names.map((name) => [...name.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ")]);
  const size = (letter: string): number => (letter >= "\u1100" ? FONT_PX : LETTER_PX);
  const length = (name: string[]): number => name.reduce((sum, letter) => sum + size(letter), 0);
  /** From the middle: names often differ only at their end. */
  function cut(name: string[]): string {
    if (length(name) <= room) return name.join("");
    const half = Math.floor((name.length * (room - LETTER_PX)) / length(name) / 2);
    return [...name.slice(0, half), "…", ...name.slice(name.length - half)].join("");
  }
  return {
    margin: Math.min(room, Math.max(0, ...letters.map(length))) + 20,
    name(position: number): string {
      const name = letters[position] ?? [];
      if (length(name) <= room) return name.join("");
      const gap = name.findLastIndex(
        (letter, at) => letter === " " && length(name.slice(0, at)) <= room,
      );
      if (!wrap || gap < 1) return cut(name);
      return `${name.slice(0, gap).join("")}\n${cut(name.slice(gap + 1))}`;
    },
  };
}
