export const count = (number) => Math.round(number).toLocaleString("en");

export const clockTime = (time) => new Date(time).toLocaleTimeString([], { hour12: false });

export const dateTime = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short", hour12: false });

/** The probability of an event, never rounded to certainty. */
export function chance(probability) {
  if (probability < 0.001) return "<0.1%";
  return probability > 0.999 ? ">99.9%" : (100 * probability).toFixed(1) + "%";
}

/** Percent, or parts per million if even the highest rate in view is under a tenth of a percent. */
export function unitFor(highest) {
  const [scale, suffix] = highest < 0.001 ? [1e6, " ppm"] : [100, "%"];
  return {
    /** Enough decimals to tell apart rates that differ by `step`. */
    format(rate, step) {
      // A fixed grid's interval can be a single point.
      if (step === 0) return Number((rate * scale).toPrecision(6)) + suffix;
      const decimals = Math.min(10, Math.max(0, Math.ceil(-Math.log10(step * scale) - 1e-9)));
      return (rate * scale).toFixed(decimals) + suffix;
    },
    tick: (rate) => Number((rate * scale).toPrecision(10)) + suffix,
  };
}
