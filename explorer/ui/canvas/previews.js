// Streamlit's sliders report only on release. So the boards for the value under the pointer and for its
// neighbours are fetched ahead, and shown as the thumb reaches them. The real answer follows on release.

const AIMING = ["pointermove", "pointerdown", "focusin"]; // a finger arrives with no move

export class Previews {
  constructor(host) {
    Object.assign(this, { host, boards: new Map(), watcher: new MutationObserver(() => this.follow()) });
    this.notice = ({ target, buttons, clientX }) => {
      const slider = buttons && this.near ? this.slider : target.closest?.("[data-testid=stSlider]");
      if (slider && slider !== this.slider) this.watch(slider);
      // A slider that a click focuses is still aimed at where the pointer is.
      this.near = slider && { x: clientX ?? this.near?.x };
      this.fetch();
    };
    for (const event of AIMING) document.addEventListener(event, this.notice, true);
  }

  watch(slider) {
    this.slider = slider;
    this.name = slider.closest("[class*=st-key-]").className.match(/st-key-(\w+)-/)?.[1];
    this.watcher.disconnect();
    this.watcher.observe(slider, { subtree: true, characterData: true, childList: true });
  }

  receive(offer) {
    if (offer?.ticket !== this.offer?.ticket) Object.assign(this, { boards: new Map(), shown: null });
    this.offer = offer;
    this.fetch();
  }

  thumb() {
    return this.slider?.querySelector("[data-testid=stSliderThumbValue]")?.textContent.trim();
  }

  follow() {
    const back = this.thumb() === this.offer?.now[this.name];
    const board = back ? null : (this.boards.get(`${this.name} ${this.thumb()}`) ?? this.shown);
    if (board !== this.shown) {
      this.shown = board;
      this.host.paint();
    }
    this.fetch();
  }

  // The label that is lacking most, of the thumb's, the pointer's, and their neighbours.
  wanted() {
    const labels = this.near && this.slider.isConnected && this.offer?.labels[this.name];
    if (!labels) return undefined;
    const { left, width } = this.slider.querySelector("[data-orientation] [data-orientation]").getBoundingClientRect();
    const thumb = labels.indexOf(this.thumb());
    const aim = this.near.x ? Math.round(((this.near.x - left) / width) * (labels.length - 1)) : thumb;
    const lacks = (label) => label && label !== this.offer.now[this.name] && !this.boards.has(`${this.name} ${label}`);
    return [thumb, aim, aim - 1, aim + 1].map((place) => labels[place]).find(lacks);
  }

  // One request is out at a time, so a quick drag skips values and never queues them.
  async fetch() {
    const label = !this.busy && this.wanted();
    if (!label) return;
    const { boards, name } = this;
    const url = new URL(`preview?${new URLSearchParams({ slider: name, label })}`, import.meta.url);
    this.busy = true;
    const reply = fetch(url, { headers: { "X-Ticket": this.offer.ticket } });
    boards.set(`${name} ${label}`, await reply.then((answer) => answer.json()).catch(() => null));
    this.busy = false;
    if (this.offer) this.follow();
  }

  remove() {
    this.offer = null;
    this.watcher.disconnect();
    for (const event of AIMING) document.removeEventListener(event, this.notice, true);
  }
}
