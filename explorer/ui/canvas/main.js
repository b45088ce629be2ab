// The canvas: it shows boards made in Python, stays mounted between them, and reports what is clicked.
// With a player it keeps the neighbouring steps at hand, so that a key press paints with no round trip.

import { element, isDark, parse } from "./dom.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";
import { Previews } from "./previews.js";
import { plotlyReady } from "./plot.js";
import { Sliders } from "./sliders.js";

const KEPT = 60; // steps held in memory
const boards = new WeakMap();

export async function render(component) {
  const { parentElement: parent, data } = component;
  showAddress(data.address);
  if (!data.board && !data.count && !data.sliders) return;
  if (!data.sliders && data.below !== null) await plotlyReady;
  if (!parent.isConnected) return;
  if (!boards.has(parent)) boards.set(parent, new (data.sliders ? Sliders : Board)(parent));
  boards.get(parent).receive(component);
}

// Streamlit also calls this for a render that newer data has overtaken, while the component is still on show.
export function unmount(parent) {
  if (parent.isConnected) return;
  boards.get(parent)?.remove();
  boards.delete(parent);
}

function showAddress(query) {
  if (query && location.search !== `?${query}`) history.replaceState(history.state, "", `?${query}`);
}

class Board {
  constructor(parent) {
    this.root = element("div", "canvas", parent);
    this.root.tabIndex = -1;
    this.player = new Player(this.root, this);
    this.previews = new Previews(this);
    this.grid = element("div", "grid", this.root);
    this.dialog = element("dialog", "", this.root);
    Object.assign(this, { panels: new Map(), steps: new Map(), turn: Date.now(), asked: null });
    this.onKey = (event) => this.key(event) && event.preventDefault();
    document.addEventListener("keydown", this.onKey);
    this.watcher = new ResizeObserver(() => this.fill());
    this.watcher.observe(document.body);
    this.watcher.observe(parent.closest("[data-testid=stVerticalBlock]") ?? parent);
  }

  receive({ data, setStateValue }) {
    const fresh = data.version !== this.version;
    if (fresh) {
      this.steps.clear();
      this.base = null;
    }
    if (data.count !== this.count) this.player.pause();
    if (data.answers === this.asked) Object.assign(this, { asked: null, moving: false });
    // Python's idea of the step holds, unless a later move of ours is on its way there, or about to be.
    if (!this.moving && (fresh || !this.unsent)) Object.assign(this, { index: data.index, unsent: false });
    Object.assign(this, { report: setStateValue, version: data.version, count: data.count, pace: data.pace });
    Object.assign(this, { below: data.below, dark: data.dark, keys: data.keys, base: data.board ?? this.base });
    this.index = Math.min(this.index, Math.max(this.count - 1, 0));
    for (const [index, step] of Object.entries(data.steps)) this.steps.set(Number(index), step);
    for (const index of this.steps.keys()) if (this.steps.size > KEPT && index !== this.index) this.steps.delete(index);
    this.previews.receive(data.previews);
    this.paint();
    this.ask();
  }

  go(index) {
    this.player.pause();
    this.move(index);
  }

  move(index) {
    if (index === this.index || index < 0 || index >= this.count) return;
    this.index = index;
    this.unsent = true;
    this.previews.receive(null);
    this.paint();
    this.ask();
  }

  // Tell Python the step, and ask for whatever is lacking: the step itself at once, and the rest after the paint.
  // One request is out at a time; a move that has waited a second for its turn goes anyway.
  ask() {
    clearTimeout(this.asking);
    if (this.asked !== null && !this.unsent) return;
    if (this.asked !== null && performance.now() - this.askedAt < 1000) return void (this.asking = setTimeout(() => this.ask(), 250));
    const lacks = (index) => index >= 0 && index < this.count && !this.steps.has(index);
    const urgent = lacks(this.index) || !this.base;
    const wanted = [this.index, this.index + 1, this.index - 1, this.index + 2].filter(lacks).slice(0, 1);
    if (!this.root.classList.toggle("asking", wanted.length > 0 || Boolean(this.unsent) || urgent)) return;
    const send = () => {
      // Only a move names its step: a mere fetch may arrive after a slider has renumbered the nodes.
      Object.assign(this, { asked: ++this.turn, askedAt: performance.now(), moving: this.unsent, unsent: false });
      this.report("go", { turn: this.turn, move: this.moving ? this.index : null, wanted, version: this.base && this.version });
    };
    urgent ? send() : (this.asking = setTimeout(send, 30));
  }

  act(action, value, node) {
    if (action === "copy") return copyLink(node);
    if (action === "keys") return this.showKeys(value);
    this.player.pause();
    this.report("act", { turn: ++this.turn, action, value, index: this.painted ?? 0 });
  }

  paint() {
    const step = this.previews.shown ?? (this.count ? this.steps.get(this.index) : {});
    this.root.classList.toggle("waiting", !step);
    if (!this.base) return;
    const board = { ...this.base, ...step, panels: { ...(this.previews.shown ? {} : this.base.panels), ...step?.panels } };
    if (step) this.layout = parse(board.layout);
    if (!this.layout) return;
    this.player.show(this.index, this.count, this.layout.heading ?? "", this.layout.tools ?? []);
    if (step) this.showPanels(board.panels);
    for (const pointer of this.pointers()) if (pointer.spec.steps) pointer.move(this.index);
  }

  showPanels(panels) {
    const { areas, columns, rows } = this.layout;
    const swaps = isDark(this.root) ? (this.swaps ??= this.dark) : null;
    this.root.classList.toggle("dark", Boolean(swaps));
    this.grid.style.setProperty("--areas", areas.map((line) => `"${line}"`).join(" "));
    this.grid.style.setProperty("--columns", columns.replace(/\S+fr/g, "minmax(0,$&)"));
    this.grid.style.setProperty("--rows", rows.replace(/\S+fr/g, "minmax(0,$&)"));
    for (const [name, panel] of this.panels) if (!(name in panels)) panel.remove(), this.panels.delete(name);
    let changed = false;
    for (const [name, json] of Object.entries(panels)) {
      if (!this.panels.has(name)) this.panels.set(name, new Panel(this.grid, name, this));
      changed = this.panels.get(name).show(json, swaps) || changed;
      this.panels.get(name).root.style.order = areas.join(" ").split(" ").indexOf(name); // for when they stack
    }
    this.fill();
    for (const panel of this.panels.values()) panel.view.draw();
    this.root.dataset.step = this.painted = this.index;
    if (changed) this.root.dataset.paints = performance.now();
  }

  // Take the rest of the window's height, but for `below` pixels; unless it is so narrow that panels stack.
  fill() {
    if (this.below === null) return;
    const scrolled = this.root.closest("[data-testid=stMain]")?.scrollTop ?? 0;
    const top = this.root.getBoundingClientRect().top + scrolled;
    const stacked = this.root.clientWidth <= 760;
    this.root.style.height = stacked ? "" : `${Math.max(440, Math.floor(innerHeight - top - this.below))}px`;
  }

  pointers() {
    return [...this.panels.values()].map(({ view }) => view.pointer).filter((pointer) => pointer?.spec?.at);
  }

  key(event) {
    const { key, target } = event;
    const typing = target.closest("input:not([role=combobox]), [aria-expanded=true][role=combobox], textarea, select, [role=slider], [role=tab], [role=radio], [role=dialog], dialog, [data-testid=stDataFrame]");
    if (event.ctrlKey || event.altKey || event.metaKey || (typing && target !== this.player.slider)) return false;
    if (key.length === 1 && target.closest("input")) return false;
    if (this.count && this.player.key(event)) return true;
    if (this.keys[key]) return this.act(...this.keys[key]), true;
    const pointer = this.pointers().find(({ spec }) => spec.action);
    if (!pointer) return false;
    if (key === "Enter" && (pointer.spec.steps || pointer.index !== pointer.spec.start) && !target.closest("a, .controls, [data-action]")) return pointer.choose(), true;
    if (pointer.spec.steps) return false;
    if (key === "s") pointer.scan();
    else if (key === "," || key === ".") pointer.move(pointer.index + (key === "." ? 1 : -1));
    else return false;
    return true;
  }

  showKeys(html) {
    this.dialog.innerHTML = html;
    this.dialog.onclick = () => this.dialog.close();
    this.dialog.showModal();
  }

  remove() {
    document.removeEventListener("keydown", this.onKey);
    clearTimeout(this.asking);
    this.player.pause();
    this.previews.remove();
    this.watcher.disconnect();
    for (const panel of this.panels.values()) panel.remove();
    this.root.remove();
  }
}

// A class is usually served over plain HTTP, where browsers withhold navigator.clipboard.
function copyLink(button) {
  const field = Object.assign(element("textarea", "", button.parentNode), { value: location.href });
  field.select();
  const label = button.textContent;
  button.textContent = document.execCommand("copy") ? "Copied" : "Copy the address bar";
  field.remove();
  button.focus();
  setTimeout(() => (button.textContent = label), 1500);
}
