import { CourseChart, PosteriorChart } from "./charts.js";
import { byId, element, fill, themeColor } from "./dom.js";
import { chance, clockTime, count, dateTime, unitFor } from "./format.js";

const CHARTED_ARMS = 8;
const COURSE_MOMENTS = 2000;

const posteriorChart = new PosteriorChart(byId("posterior"));
const courseChart = new CourseChart(byId("course"));
const courses = new Map();

/** Shows one key: its posteriors as the API gave them, its model, and its firing alerts. */
export function showDetail({ key, snapshots, choices = [], winner }, model, alerts) {
  const pBest = chancesOfBest(choices);
  const arms = snapshots.map((snapshot) => ({
    ...snapshot,
    name: snapshot.arm ?? "",
    pBest: pBest.get(snapshot.arm),
    choice: choices.find((choice) => choice.choice === snapshot.arm) ?? {},
    isWinner: winner !== undefined && snapshot.arm === winner,
  })).sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const drawable = arms.filter((arm) => arm.probs);
  // The posterior of an arm with next to no trials is so wide that it would flatten all the others.
  const tried = drawable.filter((arm) => !arm.choice.new && !arm.mostlyPrior);
  const likeliest = [...(tried.length > 0 ? tried : drawable)].sort((a, b) => (b.pBest ?? 0) - (a.pBest ?? 0)).slice(0, CHARTED_ARMS);
  const charted = arms.filter((arm) => likeliest.includes(arm));
  charted.forEach((arm, i) => (arm.color = themeColor("series-" + i)));
  const limits = model.alerts.map((alert) => alert.above ?? alert.below);
  const unit = unitFor(Math.max(...charted.map((arm) => arm.credibleInterval.high), ...limits));
  const view = { arms: charted, limits, unit, fixed: model.grid === "fixed" };

  showHeading(key, arms, charted.length, alerts);
  byId("posterior").ariaLabel = `The posterior of ${key}. The table below gives its figures.`;
  posteriorChart.show(view);
  showArms([...charted, ...arms.filter((arm) => !arm.color)], unit, model.goal);
  showBars("levels", charted.flatMap((arm) => model.levels.map((level) => ({
    label: `${arm.name} ${level.name}${level.upTo < 1 ? " ≤ " + unit.tick(level.upTo) : ""}`.trim(),
    probability: arm.levels[level.name],
    color: arm.color,
  }))));
  const listed = choices.length > CHARTED_ARMS ? [...choices].sort((a, b) => b.probability - a.probability) : choices;
  showBars("choices", listed.map(({ choice, probability }) => ({
    label: choice,
    probability,
    color: model.goal === undefined ? themeColor("series-0") : charted.find((arm) => arm.name === choice)?.color,
  })));
  courseChart.show(view, extendCourse(key, charted));
}

/** Arms with too few trials are left out of the comparison, or their prior would win it. */
function chancesOfBest(choices) {
  const field = choices.some((choice) => choice.new || "pBestTried" in choice) ? "pBestTried" : "pBest";
  const compared = choices.filter((choice) => field in choice);
  return new Map(compared.length > 1 ? compared.map((choice) => [choice.choice, choice[field]]) : []);
}

function showHeading(key, arms, chartedCount, alerts) {
  byId("key").textContent = key;
  const warnings = alerts.map((alert) => alert.alert + (alert.arm ? ": " + alert.arm : ""));
  if (arms.some((arm) => arm.poorFit)) warnings.push("the model fits poorly");
  fill(byId("badges"), warnings.map((text) => element("span", { className: "badge" }, text)));
  byId("summary").textContent = [
    `${count(arms.reduce((sum, arm) => sum + arm.trials, 0))} trials`,
    `model ${arms[0].model}`,
    `updated ${clockTime(arms[0].time)}`,
    ...arms.filter((arm) => arm.changedAt).slice(0, CHARTED_ARMS)
      .map((arm) => `${arm.arm ?? "the rate"} changed ${dateTime(arm.changedAt)}`),
    ...(arms.length > chartedCount ? [`the chart shows ${chartedCount} of ${arms.length} arms`] : []),
  ].join(" · ");
}

function showArms(arms, unit, goal) {
  const narrowest = Math.min(...arms.map(({ credibleInterval: { low, high } }) => high - low));
  const rate = ({ color, credibleInterval: { low, high } }, value) =>
    color ? unit.format(value, narrowest / 20) : unitFor(high).format(value, (high - low) / 20);
  const label = (arm) => {
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = arm.color ?? "transparent";
    return element("span", { title: arm.name }, swatch, arm.name || (arms.length > 1 ? "no arm" : "all"));
  };
  const columns = [
    ["Arm", "", label],
    ["Rate", "rate", (arm) => rate(arm, arm.mean)],
    [`${Number((100 * arms[0].credibleInterval.mass).toPrecision(6))}% interval`, "",
      (arm) => `${rate(arm, arm.credibleInterval.low)} – ${rate(arm, arm.credibleInterval.high)}`],
    ["Successes", "wide", (arm) => count(arm.successes)],
    ["Trials", "wide", (arm) => count(arm.trials)],
    ["In memory", "wide", (arm) => arm.effective && `${count(arm.effective.successes)} of ${count(arm.effective.trials)}`],
    ["To come", "wide", (arm) => (arm.pending >= 0.5 ? count(arm.pending) : undefined)],
    ["Prior", "wide", ({ prior }) => prior && `${unitFor(prior.mean).format(prior.mean, prior.mean / 100)} on ${count(prior.strength)}`],
    [goal === "min" ? "P(lowest)" : "P(highest)", "", (arm) => (arm.pBest === undefined ? undefined : chance(arm.pBest))],
    ["Payoff", "wide", (arm) => arm.choice.payoff?.toString()],
    ["Lift", "", ({ choice: { lift } }) => lift && `${change(lift.median)} (${change(lift.low)} to ${change(lift.high)})`],
    ["Note", "", ({ choice, isWinner, mostlyPrior }) =>
      [isWinner && "winner", choice.paused && "paused", "share" in choice && "fixed share", choice.new && "new", mostlyPrior && "mostly prior"]
        .filter(Boolean).join(", ")],
  ].filter(([, , cell]) => arms.some(cell));
  fill(byId("arms"), [
    element("tr", {}, ...columns.map(([heading, kind]) =>
      element("th", { scope: "col", className: kind === "wide" ? kind : "" }, heading))),
    ...arms.map((arm) => element("tr", {}, ...columns.map(([, className, cell]) => element("td", { className }, cell(arm))))),
  ]);
}

/** A lift that is left out is infinite. */
function change(share) {
  return share === undefined ? "+∞" : `${share > 0 ? "+" : ""}${Number((100 * share).toPrecision(3))}%`;
}

function showBars(id, bars) {
  byId(id + "-card").hidden = bars.length === 0;
  fill(byId(id), bars.flatMap(({ label, probability, color }) => {
    const bar = element("div");
    bar.style.width = 100 * probability + "%";
    bar.style.background = color ?? themeColor("quiet");
    return [element("span", {}, label), element("div", { className: "track" }, bar), element("span", {}, chance(probability))];
  }));
}

/** A page left open for weeks keeps its whole course, at a coarser and coarser step. */
function extendCourse(key, arms) {
  const course = courses.get(key) ?? { moments: [], step: 0 };
  courses.set(key, course);
  const latest = {
    time: Date.now(),
    arms: new Map(arms.map((arm) => [arm.name, [arm.credibleInterval.low, arm.mean, arm.credibleInterval.high]])),
  };
  if (latest.time - (course.moments.at(-1)?.time ?? 0) <= course.step) return [...course.moments, latest];
  course.moments.push(latest);
  if (course.moments.length > COURSE_MOMENTS) {
    course.moments = course.moments.filter((_, i) => i % 2 === 0);
    course.step = (latest.time - course.moments[0].time) / course.moments.length;
  }
  return course.moments;
}
