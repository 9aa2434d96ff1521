// Saves a key's table and charts as files.

import { notesOn } from "./arm-table.js";
import { element } from "./dom.js";
import { shortener } from "./names.js";

/** What a spreadsheet would run as a formula, or turn into a number or a date. SpreadsheetText.java has the same. */
const NOT_KEPT_AS_TEXT = new RegExp(`^(${[
  /\s*[=+@'-].*/,
  /[\t\r].*/,
  /(?!(0|[1-9]\d{0,10})$)[\s$€£(.,]*\d[\d\s.,:/%e+)-]*([ap]m)?/,
  /true|false/,
  /(?=.*\d)[\d\s/-]*(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)[\d\s.,/-]*/,
].map(({ source }) => source).join("|")})$`, "is");

const text = (name) => `"${NOT_KEPT_AS_TEXT.test(name) ? "'" : ""}${name.replaceAll('"', '""')}"`;

function save(key, ending, blob) {
  const link = element("a", { href: URL.createObjectURL(blob), download: key.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60) + ending });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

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

const LOOKS = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "paint-order", "font-family", "font-size"];
const MARGIN = 16;
const ROW = 20;
const SHARPNESS = 2;

/** Saves a chart with all that a slide needs to stand alone: the key, the names of its colours and a caption. */
export async function savePicture(key, chart, arms, caption) {
  const { width, height } = chart.getBoundingClientRect();
  const image = await imageOf(chart, width, height);
  const colorOf = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
  const lines = [
    ...arms.filter(({ name }) => name).map(({ label, color }) => ["■ " + label, color]),
    ...caption.split(/(?<=\.) /).map((sentence) => [sentence, "quiet"]),
  ];
  const canvas = new OffscreenCanvas(SHARPNESS * (width + 2 * MARGIN), SHARPNESS * (height + 2 * MARGIN + ROW * (lines.length + 2)));
  const pen = canvas.getContext("2d");
  pen.fillStyle = colorOf("card");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(SHARPNESS, 0, 0, SHARPNESS, SHARPNESS * MARGIN, SHARPNESS * MARGIN);
  const write = (line, color, font, y) => {
    Object.assign(pen, { fillStyle: colorOf(color), font: `${font} ${getComputedStyle(chart).fontFamily}` });
    pen.fillText(line, 0, y, width);
  };
  write(shortener([key])(key), "text", "600 18px", ROW);
  pen.drawImage(image, 0, 1.5 * ROW, width, height);
  lines.forEach(([line, color], i) => write(line, color, "13px", height + ROW * (i + 2.7)));
  save(key, `-${chart.id}.png`, await canvas.convertToBlob());
}

/** An image cannot see the page's style sheet, so each shape takes its looks along. */
async function imageOf(chart, width, height) {
  const copy = chart.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  chart.querySelectorAll("*").forEach((part, i) => LOOKS.forEach((look) => copies[i].setAttribute(look, getComputedStyle(part).getPropertyValue(look))));
  copy.setAttribute("width", width);
  copy.setAttribute("height", height);
  const image = element("img", { src: "data:image/svg+xml," + encodeURIComponent(new XMLSerializer().serializeToString(copy)) });
  await image.decode();
  return image;
}
