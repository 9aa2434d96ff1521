// Answers the dashboard's questions from the figures that a report carries, as api.js does from the service.

import { contains } from "./names.js";

const { file, time, hasTimes, alerts, keys } = JSON.parse(document.getElementById("report").textContent);
const byName = new Map(keys.map((entry) => [entry.posteriors.key, entry]));

export const report = { file, time, hasTimes, onlyKey: keys.length === 1 ? keys[0].posteriors.key : "" };

const alertsOf = (key) => alerts.filter((alert) => !key || alert.key === key);

function rank({ search, order, limit }) {
  const score = ({ snapshot: { credibleInterval: { low, high } } }) => (order === "lowest" ? -high : low);
  return keys
    .flatMap(({ posteriors, trends }) => posteriors.snapshots.map((snapshot, i) => ({ snapshot, trend: trends[i] ?? [] })))
    .filter(({ snapshot }) => contains(snapshot, search))
    .sort((a, b) => score(b) - score(a))
    .slice(0, limit)
    .map((row) => ({
      ...row,
      alerts: alertsOf(row.snapshot.key).filter(({ arm }) => arm === row.snapshot.arm).map(({ alert }) => alert),
    }));
}

const answers = {
  overview: (question) => ({ rows: rank(question) }),
  alerts: ({ key }) => ({ alerts: alertsOf(key) }),
  warnings: () => ({ warnings: [] }),
  posteriors: ({ key }) => byName.get(key)?.posteriors,
  model: ({ key }) => byName.get(key)?.model,
  history: ({ key, from, to }) => ({
    history: byName.get(key).history.filter((step) =>
      (!from || new Date(step.end) > new Date(from)) && (!to || new Date(step.start ?? 0) < new Date(to))),
  }),
};

export const get = async (path, parameters = {}) => answers[path](parameters) ?? null;

export const checkHealth = async () => ({});

// A report is never locked, and nothing in it can be changed.
export class NeedsToken extends Error {}
export const token = null;
export const changeArm = null;
