import { LETTER, linear, outline, polyline, rateRange, rateTicks, telling, timeTicks, trace } from "./axes.js";
import { fill, shape } from "./dom.js";

const ROW = 15;
const TOP = 20;

/** More bands than this would cover each other, so the intervals become whiskers that stand side by side. */
const MOST_BANDS = 2;

/**
 * Draws each arm's steps as a control chart does, and returns a function that gives the time at a distance from the left.
 * `marked` is the stretch of time that the reader points at or drags over.
 */
export function drawHistory(chart, { arms, limits, from, to, inUtc, marked }) {
  const { width, height } = chart.getBoundingClientRect();
  const [lowest, highest] = rateRange(arms.flatMap(({ steps }) => telling(steps)).flatMap(({ low, high }) => [low, high]), limits);
  const floor = height - 24;
  const rates = rateTicks(lowest, highest, floor - TOP, () => 36);
  const left = 12 + LETTER * Math.max(...rates.map(({ label }) => label.length));
  const right = width - 8;
  const x = (time) => linear(from, to, left, right)(Math.max(from, Math.min(to, time)));
  const y = (rate) => linear(lowest, highest, floor, TOP)(Math.max(lowest, Math.min(highest, rate)));
  const frame = { x, y, left, right, floor, lowest, highest };
  chart.setAttribute("viewBox", `0 0 ${width} ${height}`);
  fill(chart,
    rates.map(({ value, label }) => [
      shape("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      shape("text", { class: "tick", x: left - 6, y: y(value) + 4, "text-anchor": "end" }, label),
    ]),
    timeTicks(from, to, (right - left) / 90, inUtc).map(({ value, label }) => [
      shape("line", { class: "grid", x1: x(value), x2: x(value), y1: TOP, y2: floor + 4 }),
      shape("text", { class: "tick", x: Math.min(Math.max(x(value), left + 12), width - LETTER * label.length / 2), y: height - 5, "text-anchor": "middle" }, label),
    ]),
    arms.map((arm, i) => series(arm, arms.length > MOST_BANDS ? (i + 2) / (arms.length + 3) : undefined, limits, frame)),
    changeMarks(arms.filter(({ changedAt }) => Date.parse(changedAt) >= from && Date.parse(changedAt) <= to), frame),
    limitMarks(limits, frame),
    marked && shape("rect", { class: "marked", x: x(marked.from), width: Math.max(1, x(marked.to) - x(marked.from)), y: TOP, height: floor - TOP }));
  return (distance) => from + (to - from) * Math.max(0, Math.min(1, (distance - left) / (right - left)));
}

/** `whiskerAt` is how far along its step a whisker stands. With none, the intervals are a band. */
function series({ steps, color }, whiskerAt, limits, { x, y, left, right }) {
  const along = (step) => linear(0, 1, x(step.start), x(step.end))(whiskerAt ?? 0.5);
  const middle = (step) => [along(step), y(step.mean)];
  const whisker = (step) => polyline([[along(step), y(step.low)], [along(step), y(step.high)]]);
  const isBeyond = ({ low, high }) => limits.some(({ rate, isUpper }) => (isUpper ? low > rate : high < rate));
  const roomy = (right - left) / steps.length > 9;
  return shape("g", { class: color },
    shape("path", whiskerAt ? { class: "line whiskers", d: steps.map(whisker).join("") } : { class: "band", d: outline(steps, x, y) }),
    shape("path", { class: "line thin", d: trace(steps, middle) }),
    telling(steps).filter((step) => roomy || isBeyond(step)).map((step) => {
      const [cx, cy] = middle(step);
      return shape("circle", { class: isBeyond(step) ? "dot bad" : "dot", cx, cy, r: isBeyond(step) ? 3.5 : 2.5 });
    }));
}

/** A label is left out where it would run into the one before it. */
function changeMarks(arms, { x, right, floor }) {
  const marks = arms.map(({ changedAt, color }) => ({ at: x(Date.parse(changedAt)), color })).sort((a, b) => a.at - b.at);
  return marks.map(({ at, color }, i) => shape("g", { class: color },
    shape("line", { class: "limit", x1: at, x2: at, y1: TOP - 4, y2: floor }),
    !(at - marks[i - 1]?.at < 90) && shape("text", { class: "label", x: Math.min(at, right - 20), y: TOP - 8, "text-anchor": "middle" }, "changed")));
}

/** Labels are pushed apart from the top down, and then back from the bottom. One that is off the axis points to where it lies. */
function limitMarks(limits, { y, left, right, floor, lowest, highest }) {
  const fromTheTop = limits.toReversed();
  let previous = TOP - 4;
  return fromTheTop.map(({ rate, isUpper, label }, i) => {
    previous = Math.max(previous + ROW, y(rate) + (isUpper ? -5 : 13));
    const row = Math.min(previous, floor - 4 - ROW * (limits.length - 1 - i));
    const arrow = rate > highest ? "↑ " : rate < lowest ? "↓ " : "";
    return shape("g", { class: "bad" },
      !arrow && shape("line", { class: "limit", x1: left, x2: right, y1: y(rate), y2: y(rate) }),
      row >= TOP && shape("text", { class: "label", x: left + 6, y: row }, arrow + label));
  });
}
