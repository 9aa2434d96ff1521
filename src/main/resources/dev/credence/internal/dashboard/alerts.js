import { report } from "./api.js";
import { badge, element } from "./dom.js";
import { chance, dateTime, eventDate, roughRate } from "./format.js";

/** In a backlog alerts fire all at once, so it is the time of their events that orders them. */
export const newestFirst = (alerts) => alerts.toSorted((a, b) => Date.parse(b.eventTime ?? b.time) - Date.parse(a.eventTime ?? a.time));

/** Returns a list item for each alert, which tells how things stood when it fired. The function names an alert's subject. */
export const alertItems = (alerts, subject) => alerts.map((alert) =>
  element("li", { "data-id": JSON.stringify([alert.key, alert.arm, alert.alert]) },
    subject(alert),
    badge(alert.alert, "bad"),
    " ",
    element("span", { class: "note" }, "Fired",
      alert.mean !== undefined && ` at a rate of ${roughRate(alert.mean)},`,
      ` ${chance(alert.probability)} sure to be past its limit`,
      report?.hasTimes !== false && (alert.eventTime ? `, on events up to ${eventDate(alert.eventTime)}` : `, ${dateTime(alert.time)}`))));
