import uPlot from "./uplot.js";
import { compact, count, duration, element } from "./format.js";

const HISTORY_MILLIS = 10 * 60e3;
const SHORTEST_SPAN_MILLIS = 30e3;
const TIME_STEPS = [5e3, 10e3, 15e3, 30e3, 60e3, 120e3, 300e3, 600e3, 900e3, 1800e3];

// Colours are looked up at each drawing, so that they follow a switch between light and dark.
const colour = (name, alpha = "") => () =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim() + alpha;

const axis = (label, options) => ({
  stroke: colour("muted"),
  font: "11px Inter, system-ui, sans-serif",
  grid: { stroke: colour("line"), width: 1 },
  ticks: { show: false },
  values: (_, ticks) => ticks.map(label),
  ...options,
});

/**
 * A plot under a readout, which shows the point under the cursor, or else a summary. Subclasses
 * say what a point reads as, with describe(index), where the index is null for the summary.
 */
class Chart {
  constructor(id, { height, series, xRange, xLabel, yLabel, yTop, ySteps }) {
    const card = document.getElementById(id);
    this.readout = card.appendChild(element("p", "readout", element("strong", "", "–")));
    const frame = card.appendChild(element("div", ""));
    const options = {
      width: frame.clientWidth,
      height,
      padding: [10, 14, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
      scales: { x: { time: false, range: xRange }, y: { range: (_, min, max) => [0, yTop(max)] } },
      axes: [
        axis(xLabel, { size: 24, space: 70, incrs: TIME_STEPS, grid: { show: false } }),
        axis(yLabel, { size: 56, space: 24, incrs: ySteps }),
      ],
      series: [{}, ...series.map((each) => ({ points: { show: false }, ...each }))],
      hooks: { setCursor: [() => this.showReadout()] },
    };
    this.plot = new uPlot(options, [[], ...series.map(() => [])], frame);
    new ResizeObserver(() => this.plot.setSize({ width: frame.clientWidth, height })).observe(frame);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.plot.redraw());
  }

  draw(columns) {
    this.plot.setData(columns);
    this.showReadout();
  }

  showReadout() {
    if (!this.plot?.data[0].length) return;
    const [figure, note] = this.describe(this.plot.cursor.idx ?? null);
    this.readout.replaceChildren(element("strong", "", figure), note);
  }
}

/** One figure over the last minutes, with its limit if it has one. */
export class LiveChart extends Chart {
  points = [];

  constructor(id, { tint, label, note, top = (max) => Math.max(max * 1.15, 4), steps }) {
    super(id, {
      height: 112,
      series: [
        { stroke: colour(tint), fill: colour(tint, "22"), width: 2 },
        { stroke: colour("amber"), dash: [6, 5], width: 1.5 },
      ],
      xRange: (_, oldest) => [Math.min(oldest, -SHORTEST_SPAN_MILLIS), 0],
      xLabel: (age) => (age ? `−${duration(-age)}` : "now"),
      yLabel: label,
      yTop: top,
      ySteps: steps,
    });
    Object.assign(this, { label, note });
  }

  add(now, value, limit = null) {
    this.points = this.points.filter(({ at }) => at < now && at > now - HISTORY_MILLIS);
    this.points.push({ at: now, value, limit });
    this.draw([
      this.points.map((point) => point.at - now),
      this.points.map((point) => point.value),
      this.points.map((point) => point.limit),
    ]);
  }

  describe(index) {
    const point = this.points[index] ?? this.points.at(-1);
    const age = this.points.at(-1).at - point.at;
    return [this.label(point.value), this.note(point) + (age ? `, ${duration(age)} ago` : "")];
  }
}

/** Bars of the keys due in each step of the next hour. */
export class ForecastChart extends Chart {
  constructor(id) {
    super(id, {
      height: 170,
      series: [{ fill: colour("blue"), width: 0, paths: uPlot.paths.bars({ size: [0.8] }) }],
      xRange: [0, 3600e3],
      xLabel: (ahead) => (ahead ? duration(ahead) : "now"),
      yLabel: compact,
      yTop: (max) => Math.max(max * 1.1, 4),
    });
  }

  show({ forecast, estimated }, ageMillis) {
    this.step = forecast.step_millis;
    this.mark = estimated ? "~" : "";
    const middles = forecast.keys_due.map((_, i) => (i + 0.5) * this.step - ageMillis);
    this.draw([middles, forecast.keys_due]);
  }

  describe(index) {
    const [middles, due] = this.plot.data;
    const when = (i) => `in the ${duration(this.step)} around ${duration(Math.max(middles[i], 1e3))} from now`;
    if (index != null) return [this.mark + count(due[index]), when(index)];
    const peak = Math.max(...due);
    const total = due.reduce((sum, keys) => sum + keys);
    const note = peak ? `peak of ${this.mark}${count(peak)} ${when(due.indexOf(peak))}` : "";
    return [this.mark + count(total), note];
  }
}
