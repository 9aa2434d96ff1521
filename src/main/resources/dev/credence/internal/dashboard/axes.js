// The scales, ticks and paths that all the charts share.

import { DAY, exactRate, HOUR, MINUTE, rateFormat, timeAs } from "./format.js";

/** About how wide a character of a label is, in pixels. */
export const LETTER = 7;

/** An axis grows by at most this many times to take in a limit. */
const FARTHEST_LIMIT = 4;

const TIME_STEPS = [MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY, 14 * DAY];

export const linear = (from, to, start, end) => (value) =>
  Math.round(10 * (start + (end - start) * ((value - from) / (to - from) || 0))) / 10;

export const polyline = (points) => "M" + points.join("L");

export const withTimes = (step) => ({ ...step, start: step.start && Date.parse(step.start), end: Date.parse(step.end) });

/** Splits steps wherever time is missing between two, so that no line is drawn through a gap. */
function runs(steps) {
  const starts = [...steps.keys()].filter((i) => i === 0 || steps[i].start > steps[i - 1].end);
  return starts.map((start, i) => steps.slice(start, starts[i + 1]));
}

/**
 * Leaves out a step with so few trials that its rate is mostly chance, as the newest one's often is. It would look like a
 * jump. One whose interval lies clear of all the others' rates is kept, however wide it is.
 */
export function telling(steps) {
  const usual = steps.map(({ trials }) => trials).sort((a, b) => a - b)[steps.length >> 1];
  const isFull = ({ trials }) => trials >= usual / 5;
  const means = steps.filter(isFull).map(({ mean }) => mean);
  const [lowest, highest] = [Math.min(...means), Math.max(...means)];
  return steps.filter((step) => isFull(step) || step.low > highest || step.high < lowest);
}

/** Returns the line through some steps' points, which passes over the steps that tell too little. */
export function trace(steps, point) {
  const kept = new Set(telling(steps));
  // A run of one step is a line of no length, whose round ends make a dot.
  return runs(steps).map((run) => run.filter((step) => kept.has(step)))
    .filter((run) => run.length > 0).map((run) => polyline([run[0], ...run].map(point))).join("");
}

/** Returns the path around the intervals of some steps. */
export function outline(steps, x, y) {
  const edge = (run, end) => run.flatMap((step) => [[x(step.start), y(step[end])], [x(step.end), y(step[end])]]);
  return runs(steps).map((run) => polyline([...edge(run, "high"), ...edge(run, "low").reverse()]) + "Z").join("");
}

/** Returns the ends of an axis that shows some rates, and those limits that are near enough not to flatten them. */
export function rateRange(rates, limits) {
  const [low, high] = [Math.min(...rates), Math.max(...rates)];
  const near = limits.map(({ rate }) => rate).filter((rate) => Math.max(rate - high, low - rate) <= FARTHEST_LIMIT * (high - low));
  const [from, to] = [Math.min(low, ...near), Math.max(high, ...near)];
  // Doubles could not fill a narrower range with ticks.
  const margin = Math.max(0.06 * (to - from), 1e-8 * to) || 0.01;
  return [Math.max(0, from - margin), Math.min(1, to + margin)];
}

/** Returns round rates with their labels. `room` says how many pixels a label needs along the axis. */
export function rateTicks(from, to, pixels, room) {
  const power = 10 ** Math.floor(Math.log10((to - from) / 10));
  const ticksAt = (step) => {
    const first = Math.ceil(from / step - 1e-6);
    const format = rateFormat(to, step);
    return Array.from({ length: Math.floor(to / step + 1e-6) - first + 1 }, (_, i) => Math.abs(first + i) * step)
      .map((value) => ({ value, label: format(value) }));
  };
  const fits = (step) => ticksAt(step).every(({ label }) => room(label) <= pixels * step / (to - from));
  return ticksAt([1, 2, 5, 10, 20].map((multiple) => multiple * power).find(fits) ?? 50 * power);
}

/** Returns at most about so many round times with their labels, in the reader's zone or in UTC. */
export function timeTicks(from, to, most, inUtc) {
  const offset = (time) => (inUtc ? 0 : -new Date(time).getTimezoneOffset() * MINUTE);
  const [first, last] = [from + offset(from), to + offset(to)];
  const step = TIME_STEPS.find((length) => length >= (to - from) / most && (!inUtc || length >= DAY));
  const walls = step
    ? Array.from({ length: Math.floor(last / step) - Math.ceil(first / step) + 1 }, (_, i) => (Math.ceil(first / step) + i) * step)
    : monthStarts(first, last, most);
  const style = (wall) => (!step ? { month: "short", year: "numeric" } : wall % DAY === 0 ? { day: "numeric", month: "short" } : { timeStyle: "short" });
  return walls.map((wall) => ({ value: wall - offset(wall - offset(wall)), label: timeAs(wall, { ...style(wall), timeZone: "UTC" }) }));
}

function monthStarts(from, to, most) {
  const monthOf = (time) => 12 * new Date(time).getUTCFullYear() + new Date(time).getUTCMonth();
  const [first, last] = [monthOf(from - 1) + 1, monthOf(to)];
  const wanted = (last - first + 1) / most;
  const step = [1, 2, 3, 6].find((months) => months >= wanted) ?? 12 * Math.ceil(wanted / 12);
  return Array.from({ length: Math.floor(last / step) - Math.ceil(first / step) + 1 }, (_, i) => (Math.ceil(first / step) + i) * step)
    .map((month) => Date.UTC(Math.floor(month / 12), month % 12));
}

/** Returns a model's distinct limits from the lowest up, each with its side and its label. */
export function limitsOf({ alerts }) {
  const limits = alerts.map(({ above, below }) => ({ rate: above ?? below, isUpper: above !== undefined }))
    .map((limit) => ({ ...limit, label: `alert ${limit.isUpper ? "above" : "below"} ${exactRate(limit.rate)}` }));
  return [...new Map(limits.map((limit) => [limit.label, limit])).values()].sort((a, b) => a.rate - b.rate);
}
