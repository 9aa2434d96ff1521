export class NeedsToken extends Error {}

export const token = {
  get: () => sessionStorage.getItem("credence-token"),
  set: (value) => sessionStorage.setItem("credence-token", value),
};

/** Returns a reply's JSON, or null for a key that has nothing. */
export async function get(path, parameters = {}) {
  // No token has such characters, and a header cannot carry all of them.
  if (/[^!-~]/.test(token.get() ?? "")) throw new NeedsToken();
  const reply = await fetch(`v1/${path}?${new URLSearchParams(parameters)}`, {
    headers: token.get() ? { Authorization: "Bearer " + token.get() } : {},
    signal: AbortSignal.timeout(10000),
  });
  if (reply.status === 401) throw new NeedsToken();
  if (reply.status === 404) return null;
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.detail);
  return body;
}
