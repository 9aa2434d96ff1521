import { byId, element, fill, keyLink } from "./dom.js";
import { chance, clockTime, dateTime } from "./format.js";

function showList(id, items, whenEmpty) {
  fill(byId(id), items.length > 0 ? items : [element("li", { className: "quiet" }, whenEmpty)]);
}

export function showKeys(keys, selected, alerts) {
  showList("keys", keys.map((key) => {
    const firing = alerts.some((alert) => alert.key === key);
    const link = keyLink(key, element("span", {}, key), firing ? element("span", { className: "badge" }, "alert") : null);
    if (key === selected) link.setAttribute("aria-current", "page");
    return element("li", {}, link);
  }), "No keys");
}

export function showAlerts(alerts) {
  showList("alerts", alerts.map((alert) => element("li", {},
    element("time", { title: alert.time }, clockTime(alert.time)),
    keyLink(alert.key, alert.key + (alert.arm ? " · " + alert.arm : "")),
    element("p", {}, `${alert.alert} fired at a probability of ${chance(alert.probability)}`
      + (alert.eventTime ? `, on events up to ${dateTime(alert.eventTime)}` : "")),
  )), "None");
}

export function showRejects(rejects) {
  showList("rejects", rejects.map((reject) => element("li", {},
    element("time", { title: reject.time }, clockTime(reject.time)),
    element("strong", {}, reject.reason),
    element("p", {}, reject.message),
    reject.value ? element("code", {}, reject.value) : null,
  )), "None");
}

export function showWarnings(warnings) {
  byId("warnings").hidden = warnings.length === 0;
  fill(byId("warnings"), warnings.map((warning) => element("li", {}, warning)));
}
