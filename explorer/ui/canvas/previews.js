// Streamlit's sliders report only on release. So once the pointer is over one, the boards for its values
// are fetched, nearest first, and shown as the thumb reaches them. The real answer follows on release.

const AT_ONCE = 4;

export class Previews {
  constructor(host) {
    Object.assign(this, { host, boards: new Map(), watcher: new MutationObserver(() => this.follow()) });
    this.notice = ({ target, buttons }) => {
      const slider = target.closest?.("[data-testid=stSlider]");
      if (slider === this.slider || (buttons && this.slider)) return;
      this.slider = slider;
      this.name = slider?.closest("[class*=st-key-]").className.match(/st-key-(\w+)-/)?.[1];
      if (!slider) return;
      this.watcher.disconnect();
      this.watcher.observe(slider, { subtree: true, characterData: true, childList: true });
      [this.watched, this.watchedName] = [slider, this.name];
      host.ask();
    };
    for (const event of ["pointerover", "focusin"]) document.addEventListener(event, this.notice);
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
    const { labels, now } = this.sliders?.[this.name] ?? { labels: [] };
    const distance = (label) => Math.abs(labels.indexOf(label) - labels.indexOf(this.thumb()));
    const lacking = labels.filter((label) => label !== now && !this.boards.has(`${this.name} ${label}`));
    return lacking.sort((a, b) => distance(a) - distance(b)).slice(0, AT_ONCE).map((label) => [this.name, label]);
  }

  remove() {
    this.watcher.disconnect();
    for (const event of ["pointerover", "focusin"]) document.removeEventListener(event, this.notice);
  }
}
