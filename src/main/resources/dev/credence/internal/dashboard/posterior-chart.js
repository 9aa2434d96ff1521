import { LETTER, linear, polyline, rateRange, rateTicks } from "./axes.js";
import { fill, shape } from "./dom.js";

const SIDE = 12;
const ROW = 15;
const LABELLED_LIMITS = 6;

/** Draws the posterior of each arm, shaded over its credible interval. */
export function drawPosteriors(chart, arms, limits, onFixedGrid) {
  const { width, height } = chart.getBoundingClientRect();
  const [from, to] = rateRange(arms.flatMap(reach), limits);
  const x = linear(from, to, SIDE, width - SIDE);
  const curves = arms.map((arm) => (onFixedGrid ? arm.support.map((rate, i) => [rate, arm.probs[i]]) : density(arm)));
  // A J-shaped curve has no top, so the axis stops a little above its bulk.
  const top = Math.max(...arms.map((arm, i) => Math.min(Math.max(...curves[i].map(([, each]) => each)), onFixedGrid ? 1 : 2 / arm.sd)));
  const floor = height - 24;
  const ceiling = 8 + ROW * Math.min(limits.length, LABELLED_LIMITS);
  const y = (value) => linear(0, top, floor, ceiling)(Math.min(value, top));
  const place = (points) => points.map(([rate, value]) => [x(rate), y(value)]);
  const ticks = rateTicks(from, to, width, (label) => 30 + 1.5 * LETTER * label.length);
  chart.setAttribute("viewBox", `0 0 ${width} ${height}`);
  fill(chart,
    ticks.map(({ value, label }) => [
      shape("line", { class: "grid", x1: x(value), x2: x(value), y1: ceiling, y2: floor + 4 }),
      shape("text", { class: "tick", x: inside(x(value), label, width), y: height - 5, "text-anchor": "middle" }, label),
    ]),
    shape("line", { class: "grid strong", x1: SIDE, x2: width - SIDE, y1: floor, y2: floor }),
    arms.map(({ color, credibleInterval: { low, high } }, i) => shape("g", { class: color }, onFixedGrid
      ? stems(place(curves[i].filter(([rate]) => rate >= from && rate <= to)), floor)
      : [
        shape("path", { class: "band", d: polyline(place([[low, 0], ...slice(curves[i], low, high), [high, 0]])) }),
        shape("path", { class: "line", d: polyline(place(slice(curves[i], from, to).filter(([, value]) => value > top / 2000))) }),
      ])),
    limits.map((limit, i) => limitMark(limit, x(limit.rate), i, width, floor)));
}

function reach({ credibleInterval: { low, high } }) {
  const margin = 0.35 * (high - low) || 0.05 * high;
  return [Math.max(0, low - margin), Math.min(1, high + margin)];
}

/**
 * Each point of the auto grid is the middle of a cell, and the cells differ in width. Half of each of two neighbours lies
 * between their points, so this is right also where the width changes.
 */
function density({ support, probs, sd, mean }) {
  const curve = support.slice(1)
    .map((rate, i) => [(support[i] + rate) / 2, (probs[i] + probs[i + 1]) / 2 / (rate - support[i])])
    // The cells nearest to 0 and 1 are too uneven to give a height.
    .filter(([rate, value]) => Number.isFinite(value) && Math.min(rate, 1 - rate) > sd / 50);
  if (curve.length < 2) return [[mean, 0], [mean, 1], [mean, 0]];
  const end = (edge, [rate, value]) => (Math.abs(edge - rate) < sd / 2 ? [edge, value] : [rate, 0]);
  return [end(0, curve[0]), ...curve, end(1, curve.at(-1))];
}

/** Returns the part of a curve between two rates. */
function slice(curve, from, to) {
  const at = (rate) => {
    const next = curve.findIndex(([each]) => each > rate);
    if (next <= 0) return [rate, rate === curve.at(-1)[0] ? curve.at(-1)[1] : 0];
    const [[x0, y0], [x1, y1]] = [curve[next - 1], curve[next]];
    return [rate, y0 + (y1 - y0) * (rate - x0) / (x1 - x0)];
  };
  return [at(from), ...curve.filter(([rate]) => rate >= from && rate <= to), at(to)];
}

const stems = (points, floor) => (points.length > 101 ? shape("path", { class: "line", d: polyline(points) }) : [
  shape("path", { class: "line thin", d: points.map(([x, y]) => polyline([[x, floor], [x, y]])).join("") }),
  points.map(([cx, cy]) => shape("circle", { class: "dot", cx, cy, r: 3.5 })),
]);

/** Moves the middle of a label so that all of it is in the chart. */
const inside = (middle, label, width) => Math.max(LETTER * label.length / 2, Math.min(width - LETTER * label.length / 2, middle));

/** Each limit's label has a row of its own. One that is off the axis points to where it lies. */
function limitMark({ label }, x, row, width, floor) {
  const text = x < SIDE ? "← " + label : x > width - SIDE ? label + " →" : label;
  return shape("g", { class: "bad" },
    text === label && shape("line", { class: "limit", x1: x, x2: x, y1: ROW * Math.min(row + 1, LABELLED_LIMITS), y2: floor }),
    row < LABELLED_LIMITS && shape("text", { class: "label", x: inside(x, text, width), y: ROW * row + 11, "text-anchor": "middle" }, text));
}
