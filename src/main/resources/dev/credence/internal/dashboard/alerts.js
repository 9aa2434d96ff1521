import { report } from "./api.js";
import { badge, element } from "./dom.js";
import { chance, dateTime, roughRate } from "./format.js";

/** Returns a list item for each alert, which tells how things stood when it fired. The function names an alert's subject. */
export const alertItems = (alerts, subject) => alerts.map((alert) =>
  element("li", { "data-id": JSON.stringify([alert.key, alert.arm, alert.alert]) },
    subject(alert),
    badge(alert.alert, "bad"),
    " ",
    element("span", { class: "note" }, "Fired ",
      alert.mean !== undefined && `at a rate of ${roughRate(alert.mean)} `,
      `with a probability of ${chance(alert.probability)}`,
      report?.hasTimes !== false && (alert.eventTime ? `, on events up to ${dateTime(alert.eventTime)}` : `, ${dateTime(alert.time)}`))));
