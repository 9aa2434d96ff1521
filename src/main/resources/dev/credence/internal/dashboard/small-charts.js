// Pictures that fit in a table's cell.

import { linear, outline, telling, trace, withTimes } from "./axes.js";
import { shape } from "./dom.js";
import { between, dateTime, formatFor } from "./format.js";

const WIDTH = 140;
const HEIGHT = 28;

const picture = (color, ...parts) => shape("svg", { class: color, width: WIDTH, height: HEIGHT, role: "img" }, parts);

/** Draws an interval on a scale that a whole column shares, with a line at zero. */
export function intervalBar({ low, middle, high }, from, to, color) {
  const scale = linear(from, to, 4, WIDTH - 4);
  const x = (value) => scale(Math.max(from, Math.min(to, value)));
  return picture(color,
    shape("line", { class: "grid strong", x1: x(0), x2: x(0), y2: HEIGHT }),
    shape("rect", { class: "band strong", x: x(low), width: x(high) - x(low), y: 9, height: 10, rx: 5 }),
    middle >= from && middle <= to && shape("circle", { class: "dot", cx: x(middle), cy: HEIGHT / 2, r: 3 }));
}

/** The scale starts at zero and the intervals are drawn, so that noise does not look like a trend. */
export function trendLine(trend, color) {
  const steps = trend.map(withTimes);
  const means = telling(steps).map(({ mean }) => mean);
  const range = { low: Math.min(...means), high: Math.max(...means) };
  const top = Math.min(Math.max(...telling(steps).map(({ high }) => high)), 2 * range.high || 1);
  const x = linear(steps[0].start, steps.at(-1).end, 1, WIDTH - 3);
  const scale = linear(0, top, HEIGHT - 1, 2);
  const y = (rate) => scale(Math.min(top, rate));
  const middle = (step) => [x((step.start + step.end) / 2), y(step.mean)];
  return picture(color,
    shape("title", {}, `${between(range, formatFor(range))}, from ${dateTime(steps[0].start)} to ${dateTime(steps.at(-1).end)}`),
    shape("path", { class: "band", d: outline(steps, x, y) }),
    shape("path", { class: "line thin", d: trace(steps, middle) }));
}

/** Draws a probability as a share of the width. */
export const chanceBar = (probability, color) => shape("svg", { class: color, height: 10, "aria-hidden": true },
  shape("rect", { class: "track", width: "100%", height: 10, rx: 5 }),
  shape("rect", { class: "dot", width: 100 * probability + "%", height: 10, rx: 5 }));
