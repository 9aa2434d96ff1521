import { notesOn } from "./arm-table.js";
import { save } from "./download.js";

/** What a spreadsheet would run as a formula, or turn into a number or a date. SpreadsheetText.java has the same. */
const NOT_KEPT_AS_TEXT = new RegExp(`^(${[
  /\s*[=+@'-].*/,
  /[\t\r].*/,
  /(?!(0|[1-9]\d{0,10})$)[\s$€£(.,]*\d[\d\s.,:/%e+)-]*([ap]m)?/,
  /true|false/,
  /(?=.*\d)[\d\s/-]*(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)[\d\s.,/-]*/,
].map(({ source }) => source).join("|")})$`, "is");

const text = (name) => `"${NOT_KEPT_AS_TEXT.test(name) ? "'" : ""}${name.replaceAll('"', '""')}"`;

/** The columns are those of `analyze --print csv`. */
export function saveCsv(key, arms, goal) {
  const rows = arms.map((arm) => ({
    key: text(key),
    arm: text(arm.name),
    successes: arm.successes,
    trials: arm.trials,
    mean: arm.mean,
    low: arm.credibleInterval?.low,
    high: arm.credibleInterval?.high,
    effectiveSuccesses: (arm.effective ?? arm).successes,
    effectiveTrials: (arm.effective ?? arm).trials,
    pending: arm.pending ?? 0,
    payoff: arm.choice.payoff,
    pHighest: goal === "min" ? undefined : arm.pBest,
    pLowest: goal === "min" ? arm.pBest : undefined,
    lift: arm.lift?.median,
    liftLow: arm.lift?.low,
    liftHigh: arm.lift?.high,
    note: text(notesOn(arm).map(([note]) => note).join(", ")),
  }));
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join(",") + "\r\n");
  // Without a byte-order mark Excel misreads UTF-8.
  save(key, ".csv", new Blob(["\uFEFF", ...lines], { type: "text/csv" }));
}
