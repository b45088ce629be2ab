// Streamlit's sliders report only on release. So once the pointer is over one, the boards for its values
// are fetched, nearest first, and shown as the thumb reaches them. The real answer follows on release.

const AT_ONCE = 4;
const DWELL_MS = 80; // so that a pointer passing by, or a quick click, asks for nothing

export class Previews {
  constructor(host) {
    Object.assign(this, { host, boards: new Map(), watcher: new MutationObserver(() => this.follow()) });
    this.notice = ({ target, buttons, clientX }) => {
      this.x = clientX;
      const slider = target.closest?.("[data-testid=stSlider]");
      if (slider === this.slider || (buttons && this.slider)) return;
      this.slider = slider;
      this.name = null;
      clearTimeout(this.dwelling);
      if (!slider) return;
      const name = slider.closest("[class*=st-key-]").className.match(/st-key-(\w+)-/)?.[1];
      this.watcher.disconnect();
      this.watcher.observe(slider, { subtree: true, characterData: true, childList: true });
      [this.watched, this.watchedName] = [slider, name];
      this.dwelling = setTimeout(() => ((this.name = name), host.ask()), DWELL_MS);
    };
    for (const event of ["pointermove", "focusin"]) document.addEventListener(event, this.notice);
  }

  receive(previews) {
    if (previews?.basis !== this.basis) {
      this.boards.clear();
      this.shown = null;
    }
    [this.basis, this.sliders] = [previews?.basis, previews?.sliders];
    for (const entry of Object.entries(previews?.boards ?? {})) this.boards.set(...entry);
    if (Object.keys(previews?.boards ?? {}).length) this.shown = this.forThumb() ?? this.shown;
  }

  thumb() {
    return this.watched?.querySelector("[data-testid=stSliderThumbValue]")?.textContent.trim();
  }

  forThumb() {
    return this.boards.get(`${this.watchedName} ${this.thumb()}`);
  }

  follow() {
    const back = this.thumb() === this.sliders?.[this.watchedName]?.now;
    const board = back ? null : (this.forThumb() ?? this.shown);
    if (board === this.shown) return;
    this.shown = board;
    this.host.paint();
  }

  wanted() {
    if (!this.sliders?.[this.name]) return [];
    const [{ labels, now }, { left, width }] = [this.sliders[this.name], this.watched.getBoundingClientRect()];
    const near = this.x ? ((this.x - left) / width) * (labels.length - 1) : labels.indexOf(this.thumb());
    const distance = (label) => Math.abs(labels.indexOf(label) - near);
    const lacking = labels.filter((label) => label !== now && !this.boards.has(`${this.name} ${label}`));
    return lacking.sort((a, b) => distance(a) - distance(b)).slice(0, AT_ONCE).map((label) => [this.name, label]);
  }

  remove() {
    clearTimeout(this.dwelling);
    this.watcher.disconnect();
    for (const event of ["pointermove", "focusin"]) document.removeEventListener(event, this.notice);
  }
}
