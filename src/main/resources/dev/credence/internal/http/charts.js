import { themeColor } from "./dom.js";
import { clockTime } from "./format.js";

const FONT = "12px Inter, system-ui, sans-serif";
const SAMPLES = 160;

/** A uPlot chart that follows its box, and is built again only when its series or theme change. */
class Chart {
  constructor(box) {
    this.box = box;
    new ResizeObserver(() => this.plot?.setSize(this.size())).observe(box);
  }

  size() {
    return { width: this.box.clientWidth, height: this.box.clientHeight };
  }

  draw(view, data, options) {
    this.view = view;
    const shape = JSON.stringify([view.fixed, view.arms.map((arm) => arm.color), themeColor("text")]);
    if (shape === this.shape) {
      this.plot.setData(data);
      return;
    }
    this.shape = shape;
    this.plot?.destroy();
    const plain = { pxAlign: 0, legend: { show: false }, cursor: { show: false } };
    this.plot = new uPlot({ ...this.size(), ...plain, ...options() }, data, this.box);
  }

  axis(more) {
    const line = { stroke: themeColor("line"), width: 1 };
    return { font: FONT, stroke: themeColor("quiet"), grid: line, ticks: line, ...more };
  }

  rateAxis(more) {
    return this.axis({ values: (plot, ticks) => ticks.map(this.view.unit.tick), ...more });
  }

  /** Marks each alert's limit with a dashed line across the scale that shows the rate. */
  limitLines(scale) {
    return ({ ctx, bbox, scales }) => {
      const ratio = devicePixelRatio;
      ctx.save();
      ctx.strokeStyle = ctx.fillStyle = themeColor("bad");
      ctx.lineWidth = 1.5 * ratio;
      ctx.setLineDash([5 * ratio, 4 * ratio]);
      ctx.font = FONT.replace("12", 12 * ratio);
      ctx.textBaseline = "top";
      for (const limit of this.view.limits) {
        const along = (limit - scales[scale].min) / (scales[scale].max - scales[scale].min);
        if (along < 0 || along > 1) continue;
        const x = bbox.left + (scale === "x" ? along * bbox.width : 0);
        const y = bbox.top + (scale === "x" ? 0 : (1 - along) * bbox.height);
        ctx.beginPath();
        ctx.moveTo(x, y);
        ctx.lineTo(scale === "x" ? x : x + bbox.width, scale === "x" ? y + bbox.height : y);
        ctx.stroke();
        const leftward = scale === "x" && along > 0.7;
        ctx.textAlign = leftward ? "right" : "left";
        ctx.fillText("alert at " + this.view.unit.tick(limit), x + (leftward ? -6 : 6) * ratio, y + 4 * ratio);
      }
      ctx.restore();
    };
  }
}

/** The height of an arm's curve at any rate: on the auto grid, each point's mass over its width. */
function density({ support, probs, sd }) {
  const last = support.length - 1;
  const heights = probs.map((mass, i) =>
    mass / ((support[Math.min(last, i + 1)] - support[Math.max(0, i - 1)]) / 2));
  return (wanted) => {
    // The cells nearest to 0 and 1 are too uneven to give a height.
    const rate = Math.min(1 - sd / 50, Math.max(sd / 50, wanted));
    const above = support.findIndex((point) => point >= rate);
    if (above <= 0) return 0;
    const along = (rate - support[above - 1]) / (support[above] - support[above - 1]);
    return heights[above - 1] + along * (heights[above] - heights[above - 1]);
  };
}

function reach({ credibleInterval: { low, high } }) {
  const margin = 0.45 * (high - low) || 0.05 * high || 0.01;
  return [Math.max(0, low - margin), Math.min(1, high + margin)];
}

export class PosteriorChart extends Chart {
  show(view) {
    const reaches = view.arms.map(reach);
    const ends = [...reaches.flat(), ...view.limits.flatMap((limit) => [limit * 0.9, Math.min(1, limit * 1.05)])];
    const [from, to] = [Math.min(...ends), Math.max(...ends)];
    // Each arm is sampled over its own range, so a narrow one beside a wide one keeps its shape.
    const sampled = view.fixed ? view.arms[0].support : reaches.flatMap(([low, high]) =>
      Array.from({ length: SAMPLES }, (_, i) => low + (high - low) * (i + 0.5) / SAMPLES));
    const rates = view.fixed ? sampled : [from, ...sampled.sort((a, b) => a - b), to];
    const series = view.arms.flatMap((arm) => {
      const heights = view.fixed ? arm.probs : rates.map(density(arm));
      const { low, high } = arm.credibleInterval;
      return [heights.map((height, i) => (rates[i] >= low && rates[i] <= high ? height : null)), heights];
    });
    // A J-shaped curve has no top, so the axis stops a little above its bulk.
    const top = Math.max(...view.arms.map((arm, i) =>
      Math.min(Math.max(...series[2 * i + 1]), view.fixed ? 1 : 2 / arm.sd)));
    this.draw({ ...view, from, to, top }, [rates, ...series], () => ({
      padding: [8, 24, 0, 24],
      scales: {
        x: { time: false, range: () => [this.view.from, this.view.to] },
        y: { range: () => [0, this.view.top * 1.08] },
      },
      axes: [this.rateAxis({ space: 80, size: 34 }), { show: false }],
      series: [{}, ...view.arms.flatMap(({ color }) => [
        { fill: color + "33", width: 0, points: { show: false } },
        { stroke: color, width: view.fixed ? 1 : 2.5, points: { show: view.fixed && rates.length <= 101, size: 8, fill: color } },
      ])],
      hooks: { draw: [this.limitLines("x")] },
    }));
  }
}

export class CourseChart extends Chart {
  /** Each moment of the course has a time and, by arm name, a low, a mean and a high. */
  show(view, course) {
    const series = view.arms.flatMap((arm) =>
      [0, 1, 2].map((part) => course.map((moment) => moment.arms.get(arm.name)?.[part] ?? null)));
    const spread = (low, high) => {
      const [from, to] = [Math.min(low, ...this.view.limits), Math.max(high, ...this.view.limits)];
      const margin = 0.1 * (to - from) || 0.01;
      return [Math.max(0, from - margin), Math.min(1, to + margin)];
    };
    const edge = { width: 0, points: { show: false } };
    this.draw(view, [course.map((moment) => moment.time / 1000), ...series], () => ({
      padding: [8, 28, 0, 0],
      scales: {
        x: { range: (plot, from, to) => [from, Math.max(to, from + 30)] },
        y: { range: (plot, low, high) => spread(low, high) },
      },
      axes: [
        this.axis({ space: 90, size: 34, values: (plot, ticks) => ticks.map((tick) => clockTime(tick * 1000)) }),
        this.rateAxis({ size: 66 }),
      ],
      series: [{}, ...view.arms.flatMap(({ color }) => [edge, { ...edge, stroke: color, width: 2 }, edge])],
      bands: view.arms.map(({ color }, i) => ({ series: [3 * i + 3, 3 * i + 1], fill: color + "26" })),
      hooks: { draw: [this.limitLines("y")] },
    }));
  }
}
