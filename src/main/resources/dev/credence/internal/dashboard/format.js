export const MINUTE = 60000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const count = (number) => Math.round(number).toLocaleString("en");

export const plural = (number, noun) => `${count(number)} ${noun}${Math.round(number) === 1 ? "" : "s"}`;

export const timeAs = (time, options) => new Date(time).toLocaleString("en-GB", options);

export const dateTime = (time, timeStyle = "short") => timeAs(time, { dateStyle: "medium", timeStyle });

/** An event at midnight UTC most likely came with a date alone, which another zone would show as the day before. */
export const eventDate = (time, timeStyle) =>
  (new Date(time) % DAY === 0 ? timeAs(time, { dateStyle: "medium", timeZone: "UTC" }) : dateTime(time, timeStyle));

export const roughDuration = (millis) =>
  (millis >= 2 * DAY ? plural(millis / DAY, "day") : millis >= 2 * HOUR ? plural(millis / HOUR, "hour") : plural(millis / MINUTE, "minute"));

/** The probability of an event, never rounded to certainty. */
export function chance(probability) {
  if (probability < 0.001) return "<0.1%";
  return probability > 0.999 ? ">99.9%" : (100 * probability).toFixed(1) + "%";
}

export const percent = (share) => Number((100 * share).toPrecision(6)) + "%";

/** Returns a function that writes lifts, with the decimals that the narrowest calls for. A figure that is left out is infinite. */
export function liftFormat(lifts) {
  const narrowest = Math.min(1, ...lifts.map(({ low = 0, high = Infinity }) => high - low || 0.1));
  const decimals = Math.min(6, Math.ceil(Math.max(0, -Math.log10(narrowest) - 0.3)));
  return (share = Infinity) => share.toLocaleString("en", { style: "percent", signDisplay: "exceptZero", minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/**
 * Returns a function that writes rates with enough decimals to tell apart those that differ by a step. They are in percent,
 * or in parts per million if even the highest is under a tenth of a percent.
 */
export function rateFormat(highest, step = 0) {
  const [scale, suffix] = highest > 0 && highest < 0.001 ? [1e6, " ppm"] : [100, "%"];
  // A fixed grid's interval can be a single point, and after very many trials any interval is too narrow to write.
  if (step <= highest * 1e-12) return (rate) => (rate * scale).toLocaleString("en", { maximumSignificantDigits: 6 }) + suffix;
  const decimals = Math.min(20, Math.max(0, Math.ceil(-Math.log10(step * scale) - 1e-6)));
  return (rate) => (rate * scale).toFixed(decimals) + suffix;
}

export const exactRate = (rate) => rateFormat(rate)(rate);

export const roughRate = (rate) => rateFormat(rate, rate / 100)(rate);

/** Returns the format that suits some intervals, so that rates in one column can be compared. */
export const formatFor = (...intervals) => rateFormat(
  Math.max(...intervals.map(({ high }) => high)),
  Math.min(...intervals.map(({ low, high }) => high - low)) / 10);

export const between = ({ low, high }, format) => `${format(low)} – ${format(high)}`;
