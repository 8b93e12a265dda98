// The parts of Observable Plot that the charts use. This loads after the first screen.
export {
  areaY,
  barX,
  cell,
  dot,
  gridX,
  gridY,
  line,
  plot,
  rect,
  ruleX,
  ruleY,
  text,
  vector,
} from "@observablehq/plot";
