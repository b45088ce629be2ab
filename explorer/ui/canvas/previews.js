// The boards for the values that a slider may reach next are fetched ahead, and shown as its thumb gets there.
// The real board follows once the slider has reported to Python.

export class Previews {
  constructor(host) {
    Object.assign(this, { host, boards: new Map(), shown: null });
    this.notice = (event) => {
      const { name, moved, likely } = event.detail;
      if (name !== this.slide?.name && moved === undefined && !likely.length) return;
      this.slide = event.detail;
      if (this.offer) event.preventDefault(); // which tells the slider that it is followed
      this.follow();
    };
    document.addEventListener("slide", this.notice);
  }

  receive(offer) {
    if (offer?.ticket !== this.offer?.ticket) Object.assign(this, { boards: new Map(), shown: null });
    this.offer = offer;
    this.fetch();
  }

  query(value) {
    return `${new URLSearchParams({ [this.slide.name]: JSON.stringify(value) })}`;
  }

  follow() {
    if (!this.offer || !this.slide) return;
    const { name, moved } = this.slide;
    const board = moved === this.offer.now[name] ? null : (this.boards.get(this.query(moved)) ?? this.shown);
    if (board === this.shown) return void this.fetch();
    this.shown = board;
    this.host.paint();
    requestAnimationFrame(() => setTimeout(() => this.fetch())); // the server may share this machine's cores
  }

  // One request is out at a time, so a quick drag skips values and never queues them.
  async fetch() {
    if (this.busy || !this.offer || !this.slide) return;
    const [{ name, moved, likely }, { now, ticket }, boards] = [this.slide, this.offer, this.boards];
    const wanted = [moved, ...likely].filter((value) => value !== undefined && value !== now[name]);
    const query = wanted.map((value) => this.query(value)).find((asked) => !boards.has(asked));
    if (!query) return;
    this.busy = true;
    const reply = fetch(new URL(`preview?${query}`, import.meta.url), { headers: { "X-Ticket": ticket } });
    boards.set(query, await reply.then((answer) => answer.json()).catch(() => null));
    this.busy = false;
    this.follow();
  }

  remove() {
    this.offer = null;
    document.removeEventListener("slide", this.notice);
  }
}
