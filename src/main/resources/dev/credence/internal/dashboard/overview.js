// The first screen: what is firing, the ranking, and what was rejected.

import { alertItems, newestFirst } from "./alerts.js";
import { get, report, token } from "./api.js";
import { COUNT_COLUMNS, notesOnSnapshot } from "./arm-table.js";
import { badge, byId, element, fill, fillOrHide, fillTable } from "./dom.js";
import { Feed, redraw } from "./feed.js";
import { between, count, dateTime, DAY, formatFor, percent, roughDuration } from "./format.js";
import { contains, keyLinker } from "./names.js";
import { intervalBar, trendLine } from "./small-charts.js";

/** A report may be printed, and has no server to spare, so it starts with more. */
const FIRST_ROWS = report ? 250 : 50;
const MOST_ROWS = report ? Infinity : 1000;
const FIRST_ALERTS = 5;
const FEW_TRIALS = 30;
const TYPING_MILLIS = 150;

const question = { search: "", order: "highest", limit: FIRST_ROWS };
const ranking = new Feed(2000, async (asked) => ({ ...asked, ...await get("overview", asked) }));
const rejects = new Feed(5000, () => get("rejects"));
let allAlerts = Boolean(report);

/** Returns why the figures are out of date, if they are. */
export function showOverview(visible, firing, kafkaAnswers) {
  byId("overview").hidden = !visible;
  ranking.follow(visible ? { ...question } : null, { keep: true });
  rejects.follow(visible && kafkaAnswers && !report ? {} : null, { keep: true });
  if (!visible) return undefined;
  if (firing) showAlerts(firing);
  if (ranking.value) showRanking(ranking.value);
  if (rejects.value) showRejects(rejects.value.rejects);
  return ranking.failure;
}

function showAlerts({ alerts, truncated }) {
  const found = newestFirst(alerts).filter((alert) => contains(alert, question.search));
  byId("alerts-card").hidden = found.length === 0;
  fill(byId("alerts-heading"), truncated ? `Firing alerts: over ${count(alerts.length)}, of which these are listed` : "Firing alerts");
  const isLong = found.length > FIRST_ALERTS + 3;
  fill(byId("alerts"), alertItems(allAlerts || !isLong ? found : found.slice(0, FIRST_ALERTS), keyLinker(found)));
  fillOrHide("more-alerts", isLong && (allAlerts ? "Show fewer" : `Show all ${count(found.length)}`));
}

function showRanking({ rows, search, order, limit }) {
  const nothingYet = rows.length === 0 && !search && !report;
  byId("empty").hidden = !nothingYet;
  byId("ranking-card").hidden = nothingYet && !question.search;
  if (nothingYet) {
    const login = token.get() ? '-H "Authorization: Bearer $CREDENCE_TOKEN" ' : "";
    fill(byId("first-event"), `curl ${location.origin}/v1/observations ${login}-d '{"key":"coin","outcome":true}'`);
  }
  const entries = rows.map(({ snapshot, alerts, trend }) => ({ ...snapshot, alerts, trend, format: formatFor(snapshot.credibleInterval) }));
  fillTable("ranking", columns(entries), entries, ({ key, arm }) => JSON.stringify([key, arm]));
  byId("more-rows").hidden = rows.length < limit || limit === MOST_ROWS;
  fill(byId("ranking-note"), rows.length === 0 ? "No key or arm has that in its name." : [
    `Ranked by the ${order === "highest" ? "lower" : "upper"} end of the interval, so a rate that rests on few trials ranks behind its face value.`,
    rows.length === limit && ` These are the first ${count(limit)}; search finds the others.`,
  ]);
}

function columns(entries) {
  const link = keyLinker(entries);
  const known = entries.filter((entry) => !isVague(entry));
  const highest = Math.max(...(known.length > 0 ? known : entries).map((entry) => entry.credibleInterval.high));
  const masses = [...new Set(entries.map((entry) => entry.credibleInterval.mass))];
  return [
    { heading: "Key", kind: "subject", cell: (entry) => [link(entry), notes(entry)] },
    { heading: "Rate", kind: "rate", cell: ({ mean, format }) => format(mean) },
    { heading: masses.length === 1 ? percent(masses[0]) + " interval" : "Interval", cell: (entry) => between(entry.credibleInterval, entry.format) },
    { heading: "", kind: "picture wide", cell: (entry) => intervalBar({ ...entry.credibleInterval, middle: entry.mean }, 0, highest, color(entry)) },
    { heading: "Trend", kind: "picture", cell: (entry) => entry.trend.length > 1 && trendLine(entry.trend, color(entry)) },
    { heading: "over", kind: "note wide", cell: ({ trend }) => trend.length > 1 && roughDuration(Date.parse(trend.at(-1).end) - Date.parse(trend[0].start)) },
    ...COUNT_COLUMNS,
  ];
}

const isVague = ({ mostlyPrior, trials }) => mostlyPrior || trials < FEW_TRIALS;

const color = (entry) => (entry.alerts.length > 0 ? "bad" : isVague(entry) ? "quiet" : "series-0");

const notes = (entry) => [
  entry.alerts.map((name) => badge(name, "bad")),
  notesOnSnapshot(entry).map(([text, kind]) => badge(text, kind)),
  !entry.mostlyPrior && isVague(entry) && badge("few trials"),
  !report && hasGoneQuiet(entry) && badge(`no events for ${roughDuration(Date.now() - Date.parse(entry.eventTime))}`, "warn"),
];

/** A key that is counted once a week is not quiet after two days, so its own pauses set the measure. */
function hasGoneQuiet({ eventTime, trend }) {
  const pauses = trend.slice(1).map((step, i) => Date.parse(step.start) - Date.parse(trend[i].start));
  return Date.now() - Date.parse(eventTime) > Math.max(DAY, 2 * Math.max(0, ...pauses));
}

function showRejects(newest) {
  byId("rejects-card").hidden = newest.length === 0;
  fill(byId("rejects"), newest.map(({ time, reason, message, topic, partition, offset, value }) =>
    element("li", { "data-id": [time, topic, partition, offset] }, element("details", {},
      element("summary", {}, element("strong", {}, reason), " ", element("span", {}, message), element("time", {}, dateTime(time, "medium"))),
      element("p", {}, message),
      topic && element("p", { class: "note" }, `Topic ${topic}, partition ${partition}, offset ${offset}`),
      value && element("pre", {}, value)))));
}

function ask(changes) {
  Object.assign(question, changes);
  redraw();
}

let typing;
byId("search").addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  typing = setTimeout(() => ask({ search: target.value.trim(), limit: FIRST_ROWS }), TYPING_MILLIS);
});
byId("order").addEventListener("change", ({ target }) => ask({ order: target.value }));
byId("more-rows").addEventListener("click", () => ask({ limit: Math.min(MOST_ROWS, 5 * question.limit) }));
// This runs before the page is drawn for the printer, as main.js starts to listen later.
addEventListener("beforeprint", () => (allAlerts = true));
byId("more-alerts").addEventListener("click", () => {
  allAlerts = !allAlerts;
  redraw();
});
