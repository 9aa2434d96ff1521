import { get, NeedsToken, token } from "./api.js";
import { showDetail } from "./detail.js";
import { byId } from "./dom.js";
import { showAlerts, showKeys, showRejects, showWarnings } from "./lists.js";

const PAGE = 25;
const REFRESH_MILLIS = 1000;

/** The key after which each page so far starts. */
let pageStarts = [""];
let nextStart;
let firstKey;
let timer;
let round = 0;

async function load() {
  const [page, { alerts }, feed, { warnings }] = await Promise.all([
    get("keys", { prefix: byId("search").value, after: pageStarts.at(-1), limit: PAGE }),
    get("alerts"),
    get("rejects").catch(() => null),
    get("warnings"),
  ]);
  firstKey ??= page.keys[0];
  const key = decodeURIComponent(location.hash.slice(1)) || firstKey;
  const [posteriors, model] = key ? await Promise.all([get("posteriors", { key }), get("model", { key })]) : [];
  return { page, alerts, feed, warnings, key, posteriors, model };
}

function show({ page, alerts, feed, warnings, key, posteriors, model }) {
  nextStart = page.next;
  byId("previous").disabled = pageStarts.length === 1;
  byId("next").disabled = !nextStart;
  byId("pager").hidden = pageStarts.length === 1 && !nextStart;
  showKeys(page.keys, key, alerts);
  showAlerts(alerts);
  showWarnings(warnings);
  if (feed) showRejects(feed.rejects);

  document.title = `${alerts.length > 0 ? `(${alerts.length}) ` : ""}${key ? key + " · " : ""}Credence`;
  byId("empty").hidden = Boolean(key);
  byId("first-event").textContent = `curl ${location.origin}/v1/observations `
    + (token.get() ? '-H "Authorization: Bearer $CREDENCE_TOKEN" ' : "") + `-d '{"key":"coin","outcome":true}'`;
  byId("missing").hidden = !key || Boolean(posteriors);
  byId("missing").textContent = `There is no published posterior for ${key}.`;
  byId("detail").hidden = !posteriors;
  if (posteriors) showDetail(posteriors, model, alerts.filter((alert) => alert.key === key));
}

function setStatus(text, down) {
  if (byId("status").textContent !== text) byId("status").textContent = text;
  byId("status").className = down ? "down" : "";
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++round;
  const result = await load().catch((failure) => failure);
  if (mine !== round) return;
  const locked = result instanceof NeedsToken;
  byId("sign-in").hidden = !locked;
  byId("app").hidden = locked;
  if (locked) {
    setStatus(token.get() ? "That token was refused" : "Locked", true);
    byId("token").focus();
    return;
  }
  timer = setTimeout(refresh, REFRESH_MILLIS);
  setStatus(result instanceof Error ? "Not live: " + result.message : "Live", result instanceof Error);
  if (!(result instanceof Error)) show(result);
}

function turnTo(starts) {
  pageStarts = starts;
  refresh();
}

byId("search").addEventListener("input", () => turnTo([""]));
byId("next").addEventListener("click", () => turnTo([...pageStarts, nextStart]));
byId("previous").addEventListener("click", () => turnTo(pageStarts.slice(0, Math.max(1, pageStarts.length - 1))));
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  token.set(byId("token").value.trim());
  refresh();
});
addEventListener("hashchange", refresh);
refresh();
