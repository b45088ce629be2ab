// The stopping rules' sliders. Unlike Streamlit's, they tell the page where the thumb is during a drag.

import { element, setText } from "./dom.js";

const THUMB = 16; // pixels, as in canvas.css
const YIELD_MS = 80; // a preview paints before the rerun takes the browser's time

export class Sliders {
  constructor(parent) {
    Object.assign(this, { root: element("div", "canvas sliders", parent), sliders: new Map(), chosen: {}, turn: Date.now() });
  }

  // A choice stands until Python has answered it, so a slow answer never pulls a thumb back.
  receive({ data, setStateValue }) {
    this.report = setStateValue;
    if (data.answers === this.turn) this.chosen = {};
    this.root.classList.toggle("asking", Object.keys(this.chosen).length > 0);
    for (const [name, spec] of Object.entries(data.sliders)) {
      if (!this.sliders.has(name)) this.sliders.set(name, new Slider(this, name));
      this.sliders.get(name).show(spec);
    }
  }

  // Each report repeats the unanswered choices, since Streamlit may skip one report for the next.
  choose(name, value, previewed) {
    this.chosen = { ...this.chosen, [name]: value };
    this.root.classList.add("asking");
    const choice = { turn: ++this.turn, values: this.chosen };
    clearTimeout(this.sending);
    this.sending = setTimeout(() => this.report("set", choice), previewed ? YIELD_MS : 0);
  }

  remove() {
    clearTimeout(this.sending);
    this.root.remove();
  }
}

class Slider {
  constructor(host, name) {
    const root = element("label", "slider", host.root);
    Object.assign(this, { host, name, root, title: element("span", "", root), value: element("b", "", root) });
    const input = (this.input = Object.assign(element("input", "", root), { type: "range", min: 0 }));
    input.onpointermove = input.onpointerdown = ({ offsetX }) => this.tell(this.placeAt(offsetX));
    input.onpointerleave = () => (this.aim = undefined);
    input.onfocus = () => this.tell();
    input.oninput = () => {
      this.held = true;
      this.label();
      this.tell();
    };
    input.onchange = () => this.release();
    input.onpointercancel = input.onpointerup = () => setTimeout(() => this.letGo());
  }

  placeAt(x) {
    return Math.round(((x - THUMB / 2) / (this.input.clientWidth - THUMB)) * this.input.max);
  }

  release() {
    this.held = false;
    this.host.choose(this.name, this.spec.values[this.input.value], this.previewed);
  }

  // The arrow keys go back to the player. A drag that ends where it began fires no change event.
  letGo() {
    if (this.held) this.release();
    this.input.blur();
  }

  show(spec) {
    if (this.held || this.name in this.host.chosen) return;
    this.spec = spec;
    Object.assign(this.input, { max: spec.values.length - 1, value: spec.at, ariaLabel: spec.title });
    setText(this.title, spec.title);
    this.root.title = spec.help;
    this.label();
    this.tell();
  }

  label() {
    setText(this.value, (this.input.ariaValueText = this.spec.labels[this.input.value]));
    this.input.style.setProperty("--share", this.input.value / this.input.max);
  }

  // For `previews.js`: the value that the thumb has been moved to, if it has, and those that may come next.
  tell(aim = this.aim) {
    this.aim = aim;
    const { values } = this.spec;
    const place = aim ?? (document.activeElement === this.input ? this.input.valueAsNumber : NaN);
    const likely = [place, place - 1, place + 1].filter((near) => near in values).map((near) => values[near]);
    const moved = this.held || this.name in this.host.chosen ? values[this.input.value] : undefined;
    const detail = { name: this.name, moved, likely };
    this.previewed = !document.dispatchEvent(new CustomEvent("slide", { detail, cancelable: true }));
  }
}
