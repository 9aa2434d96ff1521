import { alertItems, newestFirst } from "./alerts.js";
import { changeArm, get, report } from "./api.js";
import { showArmTable } from "./arm-table.js";
import { armsOf, Charted, isTried, newestEvent } from "./arms.js";
import { limitsOf } from "./axes.js";
import { byId, element, fill, fillOrHide, onClick } from "./dom.js";
import { Feed, redraw } from "./feed.js";
import { chance, count, eventDate, exactRate, plural } from "./format.js";
import { hideHistory, showHistory } from "./history.js";
import { nameTag, shortener } from "./names.js";
import { drawPosteriors } from "./posterior-chart.js";
import { saveCsv } from "./save-csv.js";
import { savePicture } from "./save-picture.js";
import { chanceBar } from "./small-charts.js";

const ALERTS_LISTED = 5;

/** After this long a pause that has not shown can be asked for again. */
const CHANGE_MILLIS = 15000;

const feed = new Feed(1000, async ({ key }) => {
  try {
    const [posteriors, model, firing] = await Promise.all(["posteriors", "model", "alerts"].map((path) => get(path, { key })));
    return { posteriors, model, alerts: firing?.alerts };
  } catch (failure) {
    if (failure.status === 400) return { refusal: failure.message };
    throw failure;
  }
});

/** What belongs to the key in view, and goes when another is opened. */
let page;

/** Shows a key, or with null none. Returns why the figures are out of date, if they are. */
export function showKeyPage(key) {
  byId("key-page").hidden = key === null;
  byId("back").hidden = Boolean(report?.onlyKey);
  feed.follow(key && { key });
  if (page?.key !== key) {
    page = { key, charted: new Charted(), changes: new Map() };
    byId("arms").parentElement.scrollTo(0, 0);
  }
  const { posteriors, refusal } = feed.value ?? {};
  byId("detail").hidden = !posteriors;
  const name = key && nameTag(key, shortener([key]));
  fillOrHide("missing", key && !posteriors && (feed.value
    ? ["The key ", name, refusal ? ` cannot be shown: ${refusal}.` : " was not found. It has no trials yet, or it was forgotten."]
    : ["Waiting for the figures of ", name, "."]));
  if (!posteriors) {
    hideHistory();
    return feed.failure;
  }
  fill(byId("key"), name);
  byId("whole-key").hidden = !name.title;
  fill(byId("whole-key-text"), key);
  showDetail(key, feed.value);
  return feed.failure;
}

function showDetail(key, { posteriors, model, alerts }) {
  const arms = armsOf(posteriors, model, alerts);
  const charted = page.charted.paint(arms);
  const limits = limitsOf(model);
  Object.assign(page, { arms, legend: charted, goal: model.goal });
  fill(byId("summary"), summary(arms, charted, model));
  const labels = new Map(arms.map(({ name, label }) => [name, label]));
  fillOrHide("key-alerts", alertItems(newestFirst(alerts).slice(0, ALERTS_LISTED), ({ arm }) => arm && element("bdi", { class: "name" }, labels.get(arm) ?? arm)));
  fillOrHide("verdict", verdict(arms, model.goal));
  // Among many arms, those in the charts must not be hard to find.
  showArmTable(arms.length > 20 ? [...charted, ...arms.filter(({ color }) => !color)] : arms, model.goal, pauseButton);
  fillOrHide("arm-error", page.error);
  showHistory(key, charted, limits);
  showBars("levels", charted.flatMap((arm) => model.levels.map(({ name, upTo }) => ({
    label: `${arms.length > 1 ? arm.label + ": " : ""}${name}${upTo < 1 ? " ≤ " + exactRate(upTo) : ""}`,
    probability: arm.levels[name],
    color: arm.color,
  }))));
  showBars("choices", model.goal
    ? arms.filter(({ choice }) => "probability" in choice).map(({ label, color = "quiet", choice }) => ({ label, color, probability: choice.probability }))
    : (posteriors.choices ?? []).map(({ choice, probability }) => ({ label: choice, probability, color: "series-0" })));
  const drawable = charted.filter(({ probs }) => probs);
  byId("posterior-card").hidden = drawable.length === 0;
  if (drawable.length > 0) drawPosteriors(byId("posterior"), drawable, limits, model.grid === "fixed");
}

function summary(arms, charted, model) {
  const sum = (field) => arms.reduce((total, arm) => total + (arm[field] ?? 0), 0);
  const newest = newestEvent(arms);
  return [
    plural(sum("trials"), "trial"),
    sum("pending") >= 0.5 && `about ${plural(sum("pending"), "reward")} still pending`,
    `model ${model.model}`,
    newest > 0 && report?.hasTimes !== false && `last event ${eventDate(newest, "medium")}`,
    arms.length > charted.length && `the charts show ${charted.length} of ${count(arms.length)} arms`,
  ].filter(Boolean).join(" · ");
}

function verdict(arms, goal) {
  const [leader] = arms.filter(({ pBest }) => pBest !== undefined).sort((a, b) => b.pBest - a.pBest);
  const arm = arms.find(({ isWinner }) => isWinner) ?? leader;
  if (!arm) return undefined;
  const name = element("strong", {}, element("bdi", { class: "name" }, arm.label));
  const measure = `${goal === "min" ? "lowest" : "highest"} ${arms.some(({ choice }) => "payoff" in choice) ? "value" : "rate"}`;
  const odds = arm.pBest !== undefined && ` The chance that it has the ${measure} is ${chance(arm.pBest)}.`;
  if (!arm.isWinner && !isTried(arm)) return ["There is no winner yet. ", name, " has too few trials to be ruled out.", odds];
  return arm.isWinner
    ? [name, " is the winner: settling on it now is expected to lose next to nothing.", odds]
    : ["There is no winner yet. ", name, " leads.", odds];
}

function showBars(id, bars) {
  byId(id + "-card").hidden = bars.length === 0;
  fill(byId(id), bars.map(({ label, probability, color }) =>
    [element("bdi", { class: "name" }, label), chanceBar(probability, color), element("span", {}, probability === 0 && id === "choices" ? "0%" : chance(probability))]));
}

/** A change goes through Kafka, so the button waits until the key's figures show it. */
function pauseButton({ name, label, choice }) {
  if (report || !("probability" in choice)) return undefined;
  const asked = page.changes.get(name);
  if (asked?.paused === Boolean(choice.paused) || Date.now() - asked?.at > CHANGE_MILLIS) page.changes.delete(name);
  const [idle, busy] = choice.paused ? ["Resume", "Resuming…"] : ["Pause", "Pausing…"];
  const waiting = page.changes.has(name);
  return element("button", { "data-pause": name, "aria-label": `${idle} ${label}`, disabled: waiting }, waiting ? busy : idle);
}

onClick("arms", "pause", async (name) => {
  const own = page;
  const { label, choice } = own.arms.find((arm) => arm.name === name);
  const paused = !choice.paused;
  own.changes.set(name, { paused, at: Date.now() });
  own.error = undefined;
  redraw();
  await changeArm(own.key, name, { paused }).catch((failure) => {
    own.changes.delete(name);
    own.error = `${label} may not have been ${paused ? "paused" : "resumed"}: ${failure.message}.`;
    redraw();
  });
});
onClick("arms", "chart", (name) => {
  page.charted.toggle(name);
  redraw();
});
byId("save-csv").addEventListener("click", () => saveCsv(page.key, page.arms, page.goal));
byId("save-history").addEventListener("click", () => savePicture(page.key, byId("history"), page.legend, byId("history-note").textContent));
byId("save-posterior").addEventListener("click", () => savePicture(page.key, byId("posterior"), page.legend, byId("summary").textContent));
