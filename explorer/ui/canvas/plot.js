// A plotly figure that stays mounted, with clouds of rows painted on a canvas, and marks over it.

import { element } from "./dom.js";
import { Pointer } from "./pointer.js";

const CLOUD = 120; // rows from which a canvas is quicker than plotly's element a point
const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: "reset", showTips: false };

export const plotlyReady = new Promise((resolve, reject) => {
  const script = element("script", "", document.head);
  Object.assign(script, { src: new URL("plotly.min.js", import.meta.url), onload: resolve, onerror: reject });
});

export class Plot {
  constructor(body, readout, host) {
    this.body = body;
    this.host = host;
    this.cloud = element("canvas", "cloud", body);
    this.graph = element("div", "graph", body);
    this.pointer = new Pointer(this, readout);
  }

  show(figure) {
    const drawn = JSON.stringify([figure.data, figure.layout], (_, part) => (part instanceof Float64Array ? part.join() : part));
    if (drawn !== this.text) [this.figure, this.text, this.size] = [figure, drawn, null];
    this.pointer.set(figure.pointer);
    this.pointer.draw(); // if only the marks have changed, plotly has nothing to do
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.body;
    if (!width || !height || this.size === `${width} ${height}`) return;
    this.size = `${width} ${height}`;
    const { data, layout, pointer } = this.figure;
    const clouds = data.filter((trace) => trace.meta === "cloud");
    this.clouds = clouds.reduce((rows, trace) => rows + trace.x.length, 0) >= CLOUD ? clouds : [];
    this.cloud.classList.toggle("above", data.some((trace) => trace.type === "heatmap"));
    const traces = data.filter((trace) => !this.clouds.includes(trace));
    if (this.clouds.length) traces.push({ type: "scatter", x: [], y: [] }); // keeps their subplot
    const style = getComputedStyle(this.body);
    this.zoom = parseFloat(style.fontSize) / 14;
    const font = { ...layout.font, family: style.fontFamily, size: layout.font.size * this.zoom };
    for (const name in layout) if (layout[name]?.title?.font) layout[name].title.font.size = font.size;
    const margin = Object.fromEntries(Object.entries(layout.margin).map(([side, size]) => [side, size * this.zoom]));
    const config = { ...CONFIG, staticPlot: Boolean(pointer) };
    Plotly.react(this.graph, traces, { ...layout, font, margin, width, height }, config).then(() => this.drawn());
    if (!this.listening) this.listen();
  }

  listen() {
    this.listening = true;
    this.graph.on("plotly_relayout", () => this.drawn());
    this.graph.on("plotly_click", ({ points: [point] }) => {
      if (this.figure.action && point.customdata !== undefined) this.host.act(this.figure.action, point.customdata);
    });
  }

  // The pixel scales of the subplot whose axes end in `ref`.
  axes(ref = "") {
    const scale = (axis) => ({
      start: axis._offset,
      end: axis._offset + axis._length,
      pixel: (value) => axis._offset + axis.c2p(value, true),
      value: (pixel) => axis.p2c(pixel - axis._offset),
    });
    const layout = this.graph._fullLayout;
    return [scale(layout[`xaxis${ref}`]), scale(layout[`yaxis${ref}`])];
  }

  // A cleared drawing context for one of the canvases, sharp at any pixel density.
  pen(canvas) {
    const ratio = devicePixelRatio;
    const [width, height] = this.size.split(" ").map((side) => Math.round(side * ratio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(ratio, ratio);
    return pen;
  }

  drawn() {
    if (!this.size || !this.graph._fullLayout) return;
    const pen = this.pen(this.cloud);
    for (const { x, y, marker } of this.clouds) {
      const [across, up] = this.axes();
      Object.assign(pen, { fillStyle: marker.color, strokeStyle: marker.line?.color, globalAlpha: marker.opacity, lineWidth: 0.7 });
      for (let i = 0; i < x.length; i++) {
        const [left, top] = [across.pixel(x[i]), up.pixel(y[i])];
        if (!(left >= across.start && left <= across.end && top >= up.start && top <= up.end)) continue;
        pen.beginPath();
        pen.arc(left, top, (marker.size * this.zoom) / 2, 0, 7);
        pen.fill();
        if (marker.line) pen.stroke();
      }
    }
    this.pointer.draw();
  }

  remove() {
    this.pointer.stop();
    setTimeout(() => Plotly.purge(this.graph)); // a drawing may still have promises to keep
  }
}
