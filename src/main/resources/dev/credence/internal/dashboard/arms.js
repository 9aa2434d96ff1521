// Joins what the API says of a key's arms, and chooses those that the charts show.

import { naturalOrder, shortener } from "./names.js";

/** The style sheet has a colour for each. */
const MOST_CHARTED = 8;

/** Returns a row for each arm in the order of their names. A configured arm with no trials has a choice, but no snapshot. */
export function armsOf({ key, snapshots, choices = [], winner }, model, alerts) {
  // Where a model has no goal its choices are actions, and not arms.
  const armChoices = new Map((model.goal ? choices : []).map((choice) => [choice.choice, choice]));
  const byName = new Map(snapshots.map((snapshot) => [snapshot.arm ?? "", snapshot]));
  const names = [...new Set([...byName.keys(), ...armChoices.keys()])].sort(naturalOrder);
  const shorter = shortener(names);
  const pBest = chancesOfBest([...armChoices.values()]);
  const firing = Map.groupBy(alerts, ({ arm = "" }) => arm);
  const arms = names.map((name) => ({
    successes: 0,
    trials: 0,
    ...byName.get(name),
    name,
    label: shorter(name) || (names.length > 1 ? "no arm" : shortener([key])(key)),
    choice: armChoices.get(name) ?? {},
    pBest: pBest.get(name),
    alerts: (firing.get(name) ?? []).map(({ alert }) => alert),
    isWinner: name === winner,
    isControl: name === model.control,
  }));
  // The lift of an arm with next to no trials, or over such a control, would only compare the prior.
  const hasControl = arms.some((arm) => arm.isControl && isTried(arm));
  return arms.map((arm) => ({ ...arm, lift: hasControl && isTried(arm) ? arm.choice.lift : undefined }));
}

/** Arms with too few trials are left out of the comparison, or their prior would win it. */
function chancesOfBest(choices) {
  const field = choices.some((choice) => choice.new || "pBestTried" in choice) ? "pBestTried" : "pBest";
  const compared = choices.filter((choice) => field in choice);
  return new Map(compared.length > 1 ? compared.map((choice) => [choice.choice, choice[field]]) : []);
}

/** The posterior of an arm with next to no trials is so wide that it would flatten all the others. */
export const isTried = (arm) => arm.mean !== undefined && !arm.choice.new && !arm.mostlyPrior;

/** Returns the time of the newest event, or 0 if none is known. */
export const newestEvent = (arms) => Math.max(0, ...arms.map(({ eventTime }) => Date.parse(eventTime) || 0));

/** Arms that are firing come first, then the winner and the control, and then the best and the worst by turns. */
function worthCharting(arms) {
  const known = arms.filter((arm) => arm.mean !== undefined);
  const tried = known.some(isTried) ? known.filter(isTried) : known;
  const highest = tried.toSorted((a, b) => b.credibleInterval.low - a.credibleInterval.low);
  const lowest = tried.toSorted((a, b) => a.credibleInterval.high - b.credibleInterval.high);
  const likely = tried.filter(({ pBest }) => pBest > 0.05).sort((a, b) => b.pBest - a.pBest).slice(0, MOST_CHARTED - 2);
  const ranked = [
    ...known.filter(({ alerts }) => alerts.length > 0),
    ...tried.filter(({ isWinner, isControl }) => isWinner || isControl),
    ...likely,
    ...highest.flatMap((arm, i) => [arm, lowest[i]]),
  ];
  return [...new Set(ranked.map(({ name }) => name))].slice(0, MOST_CHARTED);
}

/** Which arms are charted. They keep their colours, and change only for a reason, so that the charts do not flicker. */
export class Charted {
  #slots = [];
  #reason;
  #byHand = false;

  /** Gives each charted arm its colour, and returns those arms. */
  paint(arms) {
    const reason = JSON.stringify(arms.map((arm) => [arm.name, arm.mean !== undefined, isTried(arm), arm.isWinner, arm.alerts]));
    if (reason !== this.#reason && !this.#byHand) {
      const wanted = worthCharting(arms);
      this.#slots = this.#slots.map((name) => (wanted.includes(name) ? name : undefined));
      wanted.filter((name) => !this.#slots.includes(name)).sort(naturalOrder).forEach((name) => this.#add(name));
      this.#reason = reason;
    }
    const charted = arms.filter((arm) => arm.mean !== undefined && this.#slots.includes(arm.name));
    charted.forEach((arm) => (arm.color = "series-" + this.#slots.indexOf(arm.name)));
    return charted;
  }

  toggle(name) {
    this.#byHand = true;
    if (this.#slots.includes(name)) this.#slots[this.#slots.indexOf(name)] = undefined;
    else this.#add(name);
  }

  /** When every colour is taken, the last one makes way. */
  #add(name) {
    const free = this.#slots.indexOf(undefined);
    this.#slots[free >= 0 ? free : Math.min(this.#slots.length, MOST_CHARTED - 1)] = name;
  }
}
