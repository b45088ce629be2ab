// A Graphviz drawing that can be panned, zoomed and clicked.

import { element } from "./dom.js";

const [SMALLEST, LARGEST] = [0.6, 1.5]; // the scales at which a drawing opens

export class TreeView {
  constructor(body, _, host) {
    Object.assign(this, { body, host, stage: element("div", "stage", body) });
    const zoom = element("div", "zoom", body);
    for (const [label, help, factor] of [["+", "Zoom in", 1.3], ["−", "Zoom out", 1 / 1.3], ["⤢", "Show all", 0]]) {
      const button = Object.assign(element("button", "", zoom), { textContent: label, title: help, ariaLabel: help });
      button.onclick = () => (factor ? this.zoomAt(body.clientWidth / 2, body.clientHeight / 2, factor) : this.fit(0));
    }
    this.stage.onwheel = (event) => {
      event.preventDefault();
      const box = body.getBoundingClientRect();
      this.zoomAt(event.clientX - box.left, event.clientY - box.top, Math.exp(-event.deltaY / 600));
    };
    this.stage.onpointerdown = () => (this.dragged = 0);
    this.stage.onpointermove = ({ buttons, movementX, movementY }) => {
      if (!buttons) return;
      this.dragged += Math.abs(movementX) + Math.abs(movementY);
      this.place(this.x + movementX, this.y + movementY, this.scale);
    };
    this.stage.onclick = ({ target }) => this.dragged > 4 || this.press(target.closest(".node"));
    this.stage.onkeydown = ({ key, target }) => key === "Enter" && this.press(target.closest(".node"));
  }

  press(node) {
    const { steps, action } = this.spec;
    const name = node?.id.replace(/^[nc]/, "") ?? null;
    if (steps) return name in steps && this.host.go(steps[name]);
    if (action) this.host.act(action, name);
  }

  show(spec) {
    const focused = this.stage.contains(document.activeElement) && document.activeElement.id;
    if (spec.svg !== this.spec?.svg) {
      this.stage.innerHTML = spec.svg;
      this.svg = this.stage.firstChild;
      [this.width, this.height] = [this.svg.viewBox.baseVal.width, this.svg.viewBox.baseVal.height];
      this.parts = [...this.svg.querySelectorAll(".node, .edge")].map((part) => [part, part.getAttribute("class")]);
      this.size = null;
    }
    this.spec = spec;
    const clickable = Boolean(spec.steps || spec.action);
    this.stage.classList.toggle("clickable", clickable);
    for (const [part, kind] of this.parts) {
      part.setAttribute("class", `${kind} ${(/^[nec]\d/.test(part.id) && spec.states?.[part.id.slice(1)]) || ""}`);
      if (clickable && /^[nm]/.test(part.id)) part.tabIndex = 0;
      if (part.id === focused) part.focus({ preventScroll: true });
    }
    this.moved = true;
  }

  draw() {
    const size = `${this.body.clientWidth} ${this.body.clientHeight}`;
    if (size !== this.size) this.fit(SMALLEST);
    if (size !== this.size || this.moved) this.reveal();
    [this.size, this.moved] = [size, false];
  }

  fit(smallest) {
    const { clientWidth: width, clientHeight: height } = this.body;
    const zoom = parseFloat(getComputedStyle(this.body).fontSize) / 14;
    const scale = Math.max(smallest, Math.min(LARGEST * zoom, width / this.width, height / this.height));
    this.place((width - scale * this.width) / 2, Math.max(0, (height - scale * this.height) / 2), scale);
  }

  // Pan as little as brings the node in focus into view.
  reveal() {
    const node = this.svg.getElementById(`n${this.spec.focus ?? 0}`);
    if (!node) return;
    const [box, frame] = [node.getBoundingClientRect(), this.body.getBoundingClientRect()];
    const shift = (low, high, start, end, near, far, margin) =>
      Math.max(0, Math.min(start + margin - low, start - near)) + Math.min(0, Math.max(end - margin - high, end - far));
    const whole = this.svg.getBoundingClientRect();
    const x = shift(box.left, box.right, frame.left, frame.right, whole.left, whole.right, 60);
    const y = shift(box.top, box.bottom, frame.top, frame.bottom, whole.top, whole.bottom, 70);
    if (x || y) this.place(this.x + x, this.y + y, this.scale);
  }

  zoomAt(x, y, factor) {
    factor = Math.max(0.05, Math.min(4, this.scale * factor)) / this.scale;
    this.place(x - (x - this.x) * factor, y - (y - this.y) * factor, this.scale * factor);
  }

  place(x, y, scale) {
    Object.assign(this, { x, y, scale });
    this.svg.style.cssText = `left:${x}px;top:${y}px;width:${this.width * scale}px;height:${this.height * scale}px`;
  }

  remove() {}
}
