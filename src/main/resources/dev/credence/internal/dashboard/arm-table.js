import { isTried } from "./arms.js";
import { badge, element, fillTable } from "./dom.js";
import { between, chance, count, eventDate, formatFor, liftFormat, percent, roughRate } from "./format.js";
import { intervalBar } from "./small-charts.js";

export const COUNT_COLUMNS = [
  { heading: "Successes", cell: ({ successes }) => count(successes) },
  { heading: "Trials", cell: ({ trials }) => count(trials) },
  { heading: "In memory", cell: ({ effective, trials }) => effective?.trials < 0.95 * trials && `${count(effective.successes)} of ${count(effective.trials)}` },
];

/** Returns what there is to say of an arm, each with the look of its badge. */
export const notesOn = (arm) => [
  ...arm.alerts.map((name) => ["alert " + name, "bad"]),
  arm.isWinner && ["winner", "good"],
  arm.isControl && ["control"],
  arm.choice.paused && ["paused", "warn"],
  "share" in arm.choice && ["share " + percent(arm.choice.share)],
  arm.mean === undefined ? ["no trials yet"] : arm.choice.new && ["new"],
  ...notesOnSnapshot(arm),
].filter(Boolean);

export const notesOnSnapshot = ({ mostlyPrior, poorFit, changedAt, ...snapshot }) => [
  mostlyPrior && ["mostly prior"],
  poorFit && ["the model fits poorly", "bad"],
  changedAt ? ["changed " + eventDate(changedAt)] : isLopsided(snapshot) && ["may have changed"],
].filter(Boolean);

/** With this many outcomes an interval is even, unless a memory gives a jump some chance. */
function isLopsided({ effective, median, credibleInterval }) {
  if (!effective || Math.min(effective.successes, effective.trials - effective.successes) < 30) return false;
  const sides = [median - credibleInterval.low, credibleInterval.high - median];
  return Math.min(...sides) > 0 && Math.max(...sides) > 3 * Math.min(...sides);
}

/** `pauseButton` gives an arm's button, if it has one. */
export function showArmTable(arms, goal, pauseButton) {
  const shared = formatFor(...arms.filter(isTried).map((arm) => arm.credibleInterval));
  const format = (arm) => (isTried(arm) ? shared : formatFor(arm.credibleInterval));
  const ifKnown = (cell) => (arm) => arm.mean !== undefined && cell(arm);
  const { mass } = arms.find((arm) => arm.credibleInterval)?.credibleInterval ?? { mass: 0 };
  // A lift of several times over would shrink all the other bars to nothing.
  const lifts = arms.flatMap(({ lift }) => (lift ? [lift.low ?? 0, lift.high ?? 0] : []));
  const [least, most] = [Math.min(0, ...lifts), Math.min(3, Math.max(0, ...lifts))];
  const asLift = liftFormat(arms.flatMap(({ lift }) => lift ?? []));
  fillTable("arms", [
    { heading: arms.some(({ name }) => name) ? "Arm" : "Key", kind: "subject", cell: (arm) => subject(arm, arms.length) },
    { heading: "Rate", kind: "rate", cell: ifKnown((arm) => format(arm)(arm.mean)) },
    { heading: percent(mass) + " interval", cell: ifKnown((arm) => between(arm.credibleInterval, format(arm))) },
    ...COUNT_COLUMNS,
    { heading: "Pending", cell: ({ pending }) => pending >= 0.5 && count(pending) },
    { heading: "Prior", cell: ({ prior, mostlyPrior }) => mostlyPrior && prior && `${roughRate(prior.mean)} on ${count(prior.strength)}` },
    { heading: "Payoff", cell: ({ choice }) => choice.payoff?.toString() },
    { heading: goal === "min" ? "P(lowest)" : "P(highest)", cell: ({ pBest }) => pBest !== undefined && chance(pBest) },
    { heading: "Lift", kind: "lift", cell: ({ lift }) => lift && liftText(lift, goal, asLift) },
    { heading: "", kind: "picture wide", cell: ({ lift }) => lift && liftBar(lift, goal, least, most) },
    { heading: "", kind: "action", cell: pauseButton },
  ], arms, ({ name }) => name);
}

const subject = (arm, armCount) => [
  armCount > 1 && element("button", {
    class: "swatch " + (arm.color ?? "off"),
    "data-chart": arm.name,
    "aria-pressed": String(Boolean(arm.color)),
    "aria-label": "Chart " + arm.label,
    title: "Show or hide in the charts",
    disabled: arm.mean === undefined,
  }),
  element("bdi", { class: "name", title: arm.label !== arm.name && arm.name }, arm.label),
  notesOn(arm).map(([text, kind]) => badge(text, kind)),
];

/** A lift is coloured only if its whole interval is on one side of zero. */
function verdictOn({ low = Infinity, high = Infinity }, goal) {
  if (low <= 0 && high >= 0) return "quiet";
  return (low > 0) === (goal !== "min") ? "good" : "bad";
}

function liftText(lift, goal, format) {
  return [
    element("strong", { class: verdictOn(lift, goal) }, format(lift.median)),
    element("small", {}, ` (${format(lift.low)} to ${format(lift.high)})`),
  ];
}

const liftBar = (lift, goal, least, most) => intervalBar(
  { low: lift.low ?? Infinity, middle: lift.median ?? Infinity, high: lift.high ?? Infinity }, least, most, verdictOn(lift, goal));
