import { checkHealth, get, NeedsToken, report, token } from "./api.js";
import { byId, element, fill, fillOrHide } from "./dom.js";
import { Feed, redraw } from "./feed.js";
import { count, dateTime } from "./format.js";
import { showKeyPage } from "./key-page.js";
import { keyIn } from "./names.js";
import { showOverview } from "./overview.js";

/** When events were last known to be counted. */
let liveAt;
let locked = false;

const health = new Feed(1000, () => checkHealth().then(() => (liveAt = Date.now())));
const warnings = new Feed(2000, () => get("warnings"));
const alerts = new Feed(2000, () => get("alerts"));

function show() {
  locked ||= warnings.failure instanceof NeedsToken;
  byId("sign-in").hidden = !locked;
  byId("app").hidden = locked || !warnings.value;
  [health, warnings, alerts].forEach((feed) => feed.follow(locked ? null : {}));
  const key = keyIn(location.hash) || report?.onlyKey;
  const failures = [
    showOverview(!locked && !key, alerts.value, Boolean(health.value && !health.failure)),
    showKeyPage(!locked && key ? key : null),
  ];
  fillOrHide("warnings", warnings.value?.warnings.map((warning) => element("li", {}, warning)));
  showHeader(key, [health.failure, ...failures, alerts.failure].find((failure) => failure && !(failure instanceof NeedsToken)));
  if (locked) askForToken();
}

function showHeader(key, failure) {
  const firing = alerts.value?.alerts.length ? count(alerts.value.alerts.length) + (alerts.value.truncated ? "+" : "") : null;
  document.title = [failure ? "Not live" : firing && `${firing} firing`, key?.slice(0, 60), report?.file, "Credence"].filter(Boolean).join(" · ");
  fillOrHide("firing", firing && `${firing} firing`);
  document.body.classList.toggle("stale", Boolean(failure));
  byId("status").className = failure || locked ? "down" : report ? "" : "live";
  fill(byId("status"), report ? `${report.file}, analyzed ${dateTime(report.time)}`
    : locked ? "Locked" : failure ? "Not live" : health.value ? "Live" : "Connecting");
  fillOrHide("outage", failure && `Not live: ${failure.message}. `
    + (health.failure && liveAt ? `The figures are as of ${dateTime(liveAt, "medium")}.` : "The figures may be out of date."));
}

function askForToken() {
  byId("token-refused").hidden = !token.get();
  byId("token").ariaInvalid = Boolean(token.get());
  if (!byId("sign-in").contains(document.activeElement)) byId("token").focus();
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  token.set(byId("token").value.trim());
  locked = false;
  redraw();
});

// Several feeds often answer at once, and one drawing serves them all. A timer also runs in a hidden tab, which keeps its title true.
let drawing;
addEventListener("redraw", () => (drawing ??= setTimeout(() => {
  drawing = undefined;
  show();
}, 20)));
addEventListener("resize", redraw);
addEventListener("beforeprint", show);
addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
});
show();
