import { element } from "./dom.js";
import { save } from "./download.js";
import { shortener } from "./names.js";

const LOOKS = ["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "paint-order", "font-family", "font-size"];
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
