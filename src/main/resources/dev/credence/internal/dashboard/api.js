// Asks the service. In a report, report-api.js stands in for this file.

const PATIENCE_MILLIS = 10000;

/** The file that the figures come from, if they are not live. */
export const report = null;

export class NeedsToken extends Error {}

export const token = {
  get: () => sessionStorage.getItem("credence-token"),
  set: (value) => sessionStorage.setItem("credence-token", value),
};

async function call(method, path, parameters, body) {
  // No token has such characters, and a header cannot carry all of them.
  if (/[^!-~]/.test(token.get() ?? "")) throw new NeedsToken();
  const reply = await fetch(`${path}?${new URLSearchParams(parameters)}`, {
    method,
    body: JSON.stringify(body),
    headers: token.get() ? { Authorization: "Bearer " + token.get() } : {},
    signal: AbortSignal.timeout(PATIENCE_MILLIS),
  }).catch(() => null);
  if (reply?.status === 401) throw new NeedsToken();
  // A proxy in front of a stopped service answers with a page of its own.
  const answer = await reply?.json().catch(() => null);
  if (!answer) throw new Error("Credence does not answer");
  if (reply.ok) return answer;
  throw Object.assign(new Error(answer.detail), { status: reply.status });
}

/** Returns a reply's JSON, or null for a key that has nothing. */
export const get = (path, parameters = {}) => call("GET", "v1/" + path, parameters).catch((failure) => {
  if (failure.status === 404) return null;
  throw failure;
});

/** Fails, with the reason, unless events are being counted. */
export const checkHealth = () => call("GET", "health/ready", {});

export const changeArm = (key, arm, change) => call("PATCH", "v1/arms", { key, arm }, change);
