// First, back, play, next and last, by button, slider and key.

import { element, setText, showControls } from "./dom.js";

const ICONS = {
  First: "M5 5h2v14H5zM19 5v14L8 12z",
  Back: "M15.5 4 17 5.5 10.5 12l6.5 6.5L15.5 20l-8-8z",
  Play: "M7 4v16l13-8z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  Next: "M8.5 4 7 5.5 13.5 12 7 18.5 8.5 20l8-8z",
  Last: "M17 5h2v14h-2zM5 5v14l11-7z",
};
const KEYS = { Home: "First", ArrowLeft: "Back", PageUp: "Back", " ": "Play", ArrowRight: "Next", PageDown: "Next", End: "Last" };
const HINTS = { First: "Home", Back: "←", Play: "Space", Next: "→", Last: "End" };

export class Player {
  constructor(root, host) {
    this.host = host;
    this.root = element("div", "player", root);
    this.buttons = {};
    this.transport = element("div", "transport", this.root);
    for (const name in HINTS) {
      const button = (this.buttons[name] = element("button", name.toLowerCase(), this.transport));
      button.onclick = () => this.press(name);
      this.label(name, name);
    }
    this.slider = Object.assign(element("input", "", this.transport), { type: "range", min: 0, ariaLabel: "Step" });
    this.slider.oninput = () => host.go(this.slider.valueAsNumber);
    this.heading = element("h2", "", this.root);
    this.tools = element("div", "controls", this.root);
  }

  label(name, text) {
    const icon = `<svg viewBox="0 0 24 24"><path d="${ICONS[text]}"/></svg>`;
    Object.assign(this.buttons[name], { innerHTML: icon, ariaLabel: text, title: `${text} (${HINTS[name]})` });
  }

  show(index, count, heading, tools) {
    this.root.hidden = !count && !heading;
    this.transport.hidden = !count;
    Object.assign(this.slider, { max: Math.max(count - 1, 0), value: index });
    this.slider.style.setProperty("--share", index / Math.max(count - 1, 1));
    for (const name of ["First", "Back"]) this.buttons[name].ariaDisabled = index === 0;
    for (const name of ["Next", "Last"]) this.buttons[name].ariaDisabled = index === count - 1;
    setText(this.heading, (this.heading.title = heading));
    showControls(this.tools, tools, (...event) => this.host.act(...event));
  }

  key({ key, target }) {
    const name = KEYS[key];
    if (!name || (key === " " && target.closest("button, a, summary, [role=button]"))) return false;
    this.press(name);
    return true;
  }

  press(name) {
    const { index, count } = this.host;
    if (name !== "Play") return this.host.go({ First: 0, Back: index - 1, Next: index + 1, Last: count - 1 }[name]);
    if (this.timer) return this.pause();
    this.host.go(index === count - 1 ? 0 : index + 1);
    this.label("Play", "Pause");
    this.timer = setInterval(() => this.tick(), this.host.pace);
  }

  tick() {
    const { index, count, painted } = this.host;
    if (index >= count - 1) this.pause();
    else if (painted === index) this.host.move(index + 1);
  }

  pause() {
    if (!this.timer) return;
    this.timer = clearInterval(this.timer);
    this.label("Play", "Play");
  }
}
