// The history card of a key's page: its range, its chart and the figures under the pointer.

import { get, report } from "./api.js";
import { newestEvent } from "./arms.js";
import { withTimes } from "./axes.js";
import { byId, element, fill, onClick } from "./dom.js";
import { Feed, redraw } from "./feed.js";
import { between, count, dateTime, DAY, formatFor, HOUR, MINUTE, plural, timeAs } from "./format.js";
import { drawHistory } from "./history-chart.js";

const PRESETS = { "1h": HOUR, "24h": DAY, "7d": 7 * DAY, "30d": 30 * DAY, All: Infinity };
const SHORTEST_DRAG = 8;

/** With no range chosen, the first of these that has enough steps to show a course is used. */
const WIDENING = ["7d", "30d", "All"];
const ENOUGH_STEPS = 12;

/** A preset, or a time to start from and one to go to. It stays from key to key, and is in the address so that a link shows the same. */
let chosenRange = rangeIn(new URLSearchParams(location.search));
let pointer;
let timeAt;

const feed = new Feed(5000, async (question) => {
  let answer;
  for (const range of question.range ? [question.range] : report ? [{ preset: "All" }] : WIDENING.map((preset) => ({ preset }))) {
    answer = await load({ ...question, range });
    if ([...answer.steps.values()].some((steps) => steps.length >= ENOUGH_STEPS)) break;
  }
  return answer;
});

async function load({ key, names, range, newest }) {
  const end = newest ?? Date.now();
  const { from, to } = range.preset ? { from: end - PRESETS[range.preset] } : range;
  const replies = await Promise.all(names.map((arm) => get("history", { key, arm, step: "auto", ...isoBounds({ from, to }) })));
  const steps = new Map(names.map((name, i) => [name, (replies[i]?.history ?? []).filter(({ arm = "" }) => arm === name).map(withTimes)]));
  return { key, range, steps, from, to, reachesNow: !report && Number.isFinite(PRESETS[range.preset]) };
}

/** Returns the bounds that a range has, as both the API and the page's address take them. */
const isoBounds = ({ from, to }) => Object.fromEntries(
  Object.entries({ from, to }).filter(([, time]) => Number.isFinite(time)).map(([name, time]) => [name, new Date(time).toISOString()]));

function rangeIn(query) {
  const [from, to] = ["from", "to"].map((bound) => Date.parse(query.get(bound)) || undefined);
  if (Object.hasOwn(PRESETS, query.get("preset"))) return { preset: query.get("preset") };
  return from || to ? { from, to } : undefined;
}

export const hideHistory = () => feed.follow(null);

export function showHistory(key, arms, limits) {
  byId("history-card").hidden = report?.hasTimes === false;
  feed.follow({ key, names: arms.map(({ name }) => name), range: chosenRange, newest: report && newestEvent(arms) }, { keep: feed.value?.key === key });
  const range = chosenRange ?? feed.value?.range ?? {};
  fill(byId("presets"), Object.keys(PRESETS).map((preset) =>
    element("button", { "data-preset": preset, "aria-pressed": String(preset === range.preset) }, preset)));

  const charted = arms.map((arm) => ({ ...arm, steps: feed.value?.steps.get(arm.name)?.filter(({ start }) => start !== undefined) ?? [] }));
  const steps = charted.flatMap((arm) => arm.steps);
  const undated = [...feed.value?.steps.values() ?? []].flat().filter(({ start }) => start === undefined);
  byId("history").toggleAttribute("hidden", steps.length === 0);
  byId("save-history").disabled = steps.length === 0;
  const older = undated.length > 0 && ` ${plural(undated.reduce((sum, { trials }) => sum + trials, 0), "older trial")} cannot be placed in time.`;
  if (steps.length === 0) {
    timeAt = undefined;
    if (feed.value) showBounds(feed.value);
    fill(byId("history"));
    fill(byId("readout"));
    fill(byId("history-note"), feed.failure ? `The history cannot be read: ${feed.failure.message}.` : feed.value && (arms.length > 0 ? "There are no trials in this range." : "No arm is charted. Click an arm's square to show it."), older);
    return;
  }
  const view = { arms: charted, limits, ...extent(steps, feed.value), inUtc: steps.every(({ start, end }) => start % DAY === 0 && end % DAY === 0) };
  const pointed = charted.map((arm) => pointer && arm.steps.find(({ start, end }) => start <= pointer.time && pointer.time < end));
  const step = pointed.find(Boolean);
  timeAt = drawHistory(byId("history"), { ...view, marked: dragged() ?? (step && { from: step.start, to: step.end }) });
  showBounds(view);
  fill(byId("history-note"), caption(view, steps), older, feed.failure && ` It is out of date: ${feed.failure.message}.`);
  fill(byId("readout"), charted.map((arm, i) => readout(arm, pointed[i], view.inUtc)));
}

/** The chart starts with the evidence. A recent range goes up to now, so that a line that has stopped shows as a gap. */
function extent(steps, { from, to, reachesNow }) {
  const [first, last] = [Math.min(...steps.map(({ start }) => start)), Math.max(...steps.map(({ end }) => end))];
  const start = Math.max(first, from ?? first);
  return { from: start, to: Math.max(start + MINUTE, reachesNow ? Date.now() : to ?? last) };
}

const when = (time, inUtc) => (inUtc ? timeAs(time, { dateStyle: "medium", timeZone: "UTC" }) : dateTime(time));

function caption({ from, to, inUtc, limits }, steps) {
  const [[length], ...others] = [...Map.groupBy(steps, ({ start, end }) => end - start)].sort(([, a], [, b]) => b.length - a.length);
  const [size, unit] = [[DAY, "day"], [HOUR, "hour"], [MINUTE, "minute"]].find(([each]) => length % each === 0) ?? [MINUTE, "minute"];
  return `${when(from, inUtc)} to ${when(inUtc ? to - 1 : to, inUtc)} (${inUtc ? "UTC" : Intl.DateTimeFormat().resolvedOptions().timeZone}), `
    + `${others.length > 0 ? "mostly " : ""}in steps of ${plural(length / size, unit)}. Each point is the rate observed in its step, with its interval.`
    + (limits.length > 0 ? " A red point's whole interval is beyond a limit." : "");
}

function readout({ label, color }, step, inUtc) {
  const format = step && formatFor(step);
  return element("li", {}, element("span", { class: "swatch " + color }), element("bdi", { class: "name" }, label),
    step && `: ${format(step.mean)} (${between(step, format)}), ${count(step.successes)} of ${count(step.trials)}, from ${when(step.start, inUtc)}`);
}

/** The fields show the range in view, unless the reader is typing in one. */
function showBounds(view) {
  if (["from", "to"].includes(document.activeElement.id)) return;
  for (const bound of ["from", "to"]) {
    const time = Math.ceil(view[bound] / MINUTE) * MINUTE;
    // With no such bound this is not a number, which empties the field.
    byId(bound).valueAsNumber = time - new Date(time).getTimezoneOffset() * MINUTE;
  }
}

function dragged() {
  if (!(Math.abs(pointer?.x - pointer?.down?.x) >= SHORTEST_DRAG)) return undefined;
  const times = [pointer.time, pointer.down.time];
  return { from: Math.floor(Math.min(...times) / MINUTE) * MINUTE, to: Math.ceil(Math.max(...times) / MINUTE) * MINUTE };
}

function choose(range) {
  chosenRange = range;
  if (range) history.replaceState(null, "", `?${new URLSearchParams(range.preset ? range : isoBounds(range))}${location.hash}`);
  byId("range-error").hidden = true;
  redraw();
}

function point(event, down) {
  const x = event.clientX - byId("history").getBoundingClientRect().left;
  const here = timeAt && { x, time: timeAt(x) };
  pointer = here && { ...here, down: event.type === "pointerdown" ? here : down };
  redraw();
}

onClick("presets", "preset", (preset) => choose({ preset }));
for (const bound of ["from", "to"]) {
  byId(bound).addEventListener("change", () => {
    const [from, to] = ["from", "to"].map((id) => Date.parse(byId(id).value) || undefined);
    byId("range-error").hidden = !(from >= to);
    if (!(from >= to)) choose({ from, to });
  });
}
byId("history").addEventListener("pointerdown", (event) => {
  byId("history").setPointerCapture(event.pointerId);
  point(event);
});
byId("history").addEventListener("pointermove", (event) => point(event, event.buttons ? pointer?.down : undefined));
byId("history").addEventListener("pointerup", (event) => {
  choose(dragged() ?? chosenRange);
  point(event);
});
// A finger leaves as soon as it lifts, and its reading should stay.
byId("history").addEventListener("pointerleave", ({ pointerType }) => {
  if (pointerType === "mouse") pointer = undefined;
  redraw();
});
