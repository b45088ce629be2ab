// Marks that follow the pointer. Their numbers all come from Python: see views/pointer.py.

import { element } from "./dom.js";

const SCAN_MS = 4000;
const at = (field, i) => (field !== null && typeof field === "object" ? field[i] : field);

export class Pointer {
  constructor(plot, readout) {
    Object.assign(this, { plot, readout, canvas: element("canvas", "marks", plot.body) });
    const canvas = this.canvas;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pressed = true;
      this.stroke = [];
      this.point(event);
    };
    canvas.onpointermove = (event) => this.point(event);
    canvas.onpointerleave = () => this.spec.at && !this.spec.steps && !this.scanning && this.move(this.spec.start);
    canvas.onpointercancel = () => (this.pressed = false);
    canvas.onpointerup = (event) => {
      if (this.pressed && (this.spec.paint || this.spec.steps || this.nearest(event) >= 0)) this.choose();
      this.pressed = false;
    };
  }

  set(spec) {
    this.stop();
    this.spec = spec;
    this.index = spec?.start;
    this.canvas.hidden = !spec;
    this.readout.hidden = !spec?.readout;
    if (!this.pressed) this.stroke = [];
    if (spec) this.write();
  }

  choose() {
    const { action, values, paint } = this.spec;
    if (paint && this.stroke.length) this.plot.host.act(action, this.stroke.map(({ value }) => value));
    else if (action && values) this.plot.host.act(action, values[(this.spec.start = this.index)]);
  }

  point(event) {
    if (!this.plot.size) return;
    if (this.spec.paint) return this.pressed && this.paint(event);
    if (this.scanning && !this.pressed) return;
    this.stop();
    const index = this.nearest(event);
    if (!this.spec.steps) this.move(index < 0 ? this.spec.start : index);
    else if (this.pressed) this.plot.host.go(index);
  }

  // Leave a dot every few pixels along the stroke, until Python has drawn them as rows.
  paint({ offsetX: x, offsetY: y }) {
    const [across, up] = this.plot.axes();
    const last = this.stroke.at(-1);
    if (x < across.start || x > across.end || y < up.start || y > up.end) return;
    if (last && Math.hypot(x - last.x, y - last.y) < 14) return;
    this.stroke.push({ x, y, value: [across.value(x), up.value(y)] });
    this.draw();
  }

  nearest({ offsetX: x, offsetY: y }) {
    const { at: positions, along, heights } = this.spec;
    const [across, up] = this.plot.axes(along.slice(1));
    if (along[0] === "y" && (y < up.start || y > up.end)) return -1;
    const lower = heights && this.plot.axes("2")[1];
    let [best, least] = [-1, Infinity];
    for (let i = 0; i < positions.length; i++) {
      let distance = Math.abs(along[0] === "x" ? across.pixel(positions[i]) - x : up.pixel(positions[i]) - y);
      if (heights) distance += Math.abs(lower.pixel(heights[i]) - y) / 50;
      if (distance < least) [best, least] = [i, distance];
    }
    return best;
  }

  move(index) {
    if (index === this.index) return;
    this.index = Math.max(0, Math.min(index, this.spec.at.length - 1));
    this.write();
    this.draw();
  }

  scan() {
    if (this.scanning) return this.stop(), this.move(this.spec.start);
    const count = this.spec.at.length;
    const [began, lasts] = [performance.now(), Math.min(SCAN_MS, 600 * count)];
    const tick = () => {
      const index = Math.floor(((performance.now() - began) / lasts) * count);
      this.scanning = index < count && requestAnimationFrame(tick);
      this.move(index < count ? index : this.spec.start);
    };
    tick();
  }

  stop() {
    cancelAnimationFrame(this.scanning);
    this.scanning = false;
  }

  write() {
    const { readout, columns } = this.spec;
    if (readout) this.readout.innerHTML = readout.replace(/\{(\d+)\}/g, (_, column) => columns[column][this.index]);
  }

  draw() {
    if (!this.spec || !this.plot.size) return;
    const pen = this.plot.pen(this.canvas);
    pen.fillStyle = this.spec.paint;
    for (const { x, y } of this.stroke) pen.fill(new Path2D(`M${x - 4} ${y}a4 4 0 1 0 8 0a4 4 0 1 0 -8 0`));
    for (const mark of this.spec.marks) {
      const [across, up] = this.plot.axes(mark.ref);
      pen.save();
      pen.rect(across.start - 6, up.start - 6, across.end - across.start + 12, up.end - up.start + 7);
      pen.clip();
      pen.beginPath();
      mark.kind === "sticks" ? this.drawSticks(pen, mark, across, up) : this.drawMark(pen, mark, across, up);
      pen.restore();
      pen.beginPath();
    }
  }

  ends(mark, across, up) {
    const pixel = (field, axis, edge) => (mark[field] == null ? edge : axis.pixel(at(mark[field], this.index)));
    return [pixel("x0", across, across.start), pixel("y0", up, up.end), pixel("x1", across, across.end), pixel("y1", up, up.start)];
  }

  drawMark(pen, mark, across, up) {
    const [x0, y0, x1, y1] = this.ends(mark, across, up);
    const zoom = this.plot.zoom;
    pen.strokeStyle = pen.fillStyle = at(mark.colour, this.index);
    pen.globalAlpha = mark.opacity ?? 1;
    if (mark.kind === "text") {
      Object.assign(pen, { font: `600 ${13 * zoom}px ${getComputedStyle(this.canvas).fontFamily}` });
      pen.textAlign = { left: "right", right: "left", "": "center" }[mark.side];
      const x = x0 + { left: -9, right: 9, "": 0 }[mark.side] * zoom;
      const y = mark.y0 == null ? up.start + 12 * zoom : y0 + (mark.below ? 18 : -6) * zoom;
      Object.assign(pen, { strokeStyle: getComputedStyle(this.canvas).getPropertyValue("--st-background-color"), lineWidth: 4, lineJoin: "round" });
      pen.strokeText(at(mark.text, this.index), x, y);
      return pen.fillText(at(mark.text, this.index), x, y);
    }
    pen.lineWidth = (mark.width ?? 2.5) * zoom;
    pen.setLineDash({ dot: [2, 3], dash: [8, 6] }[mark.dash] ?? []);
    if (mark.kind === "spot") pen.arc(x0, y0, 6 * zoom, 0, 7);
    else pen.moveTo(x0, y0), pen.lineTo(x1, y1);
    if (mark.filled) pen.fill();
    pen.stroke();
  }

  // A stick from each point to the line of its side; the sides meet where the left line ends.
  drawSticks(pen, { points, on }, across, up) {
    const cut = this.spec.at[this.index];
    for (const [side, place] of Object.entries(on)) {
      const line = this.spec.marks[place];
      const [x0, y0, x1, y1] = this.ends(line, across, up);
      pen.beginPath();
      points.x.forEach((value, i) => {
        if (!(side === "left" ? value <= cut : value > cut)) return;
        const x = across.pixel(value);
        pen.moveTo(x, up.pixel(points.y[i]));
        pen.lineTo(x, y0 + (x1 === x0 ? 0 : ((y1 - y0) * (x - x0)) / (x1 - x0)));
      });
      Object.assign(pen, { strokeStyle: line.colour, globalAlpha: 0.45, lineWidth: points.x.length > 40 ? 1 : 2 });
      pen.stroke();
    }
  }
}
