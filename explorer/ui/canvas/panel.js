// One panel of a board: a title with controls, a body, and a note. Only what changed is redrawn.

import { element, parse, setHtml, setText, showControls } from "./dom.js";
import { Plot } from "./plot.js";
import { TreeView } from "./tree.js";

class Html {
  constructor(body, _, host) {
    this.body = body;
    const press = ({ target }) => {
      const { action, value } = target.closest("[data-action]")?.dataset ?? {};
      if (action) host.act(action, JSON.parse(value));
    };
    body.onclick = press;
    body.onkeydown = (event) => event.key === "Enter" && press(event);
  }

  show(html) {
    const focused = this.body.contains(document.activeElement) && document.activeElement.dataset.value;
    setHtml(this.body, html);
    if (focused) this.body.querySelector(`[data-value="${focused}"]`)?.focus();
  }

  draw() {}
  remove() {}
}

const BODIES = { plot: Plot, tree: TreeView, html: Html };

export class Panel {
  constructor(grid, name, host) {
    this.host = host;
    this.root = element("section", "", grid);
    this.root.style.gridArea = this.root.dataset.panel = name;
    this.head = element("header", "", this.root);
    [this.title, this.controls] = [element("h3", "", this.head), element("div", "controls", this.head)];
    this.legend = element("div", "legend", this.root);
    this.readout = element("div", "readout", this.root);
    this.note = element("p", "note", this.root);
    this.watcher = new ResizeObserver(() => this.view.draw());
  }

  // Returns whether anything changed.
  show(json, swaps) {
    if (json === this.json && swaps === this.swaps) return false;
    Object.assign(this, { json, swaps });
    const spec = parse(json, swaps);
    const kind = Object.keys(BODIES).find((name) => name in spec);
    if (kind !== this.kind) this.makeBody(kind);
    this.root.className = `panel ${kind} ${spec.strip ? "strip" : ""} ${spec.bare ? "bare" : ""}`;
    this.body.ariaLive = spec.strip ? "polite" : null;
    this.head.hidden = !spec.title && !spec.controls.length;
    setText(this.title, (this.title.title = this.root.ariaLabel = spec.title));
    setText(this.note, (this.note.title = spec.note));
    setHtml(this.legend, spec.legend ?? "");
    showControls(this.controls, spec.controls, (action, value, node) =>
      action === "scan" ? this.view.pointer.scan() : this.host.act(action, value, node),
    );
    this.view.show(spec[kind]);
    return true;
  }

  makeBody(kind) {
    this.view?.remove();
    this.body?.remove();
    this.watcher.disconnect();
    this.kind = kind;
    this.body = element("div", "body");
    this.note.before(this.body);
    this.readout.hidden = true;
    this.view = new BODIES[kind](this.body, this.readout, this.host);
    this.watcher.observe(this.body);
  }

  remove() {
    this.watcher.disconnect();
    this.view.remove();
    this.root.remove();
  }
}
