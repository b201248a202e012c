// Asks Python for frames: one request in flight, and the latest value wins.

const FRAME = new URL("../frame", import.meta.url);
const TIMEOUT = 60_000;
const RETRY_AFTER = 1000;

export class Channel {
  link = ""; // empty until the first frame, which then shows what the session last had
  changes = [];
  wanted = false;
  busy = false;

  // `context` supplies the token, the panels' aspect and whether to hold the axes still.
  constructor({ context, onRequest, onFrame, onTrouble, onExpired }) {
    Object.assign(this, { context, onRequest, onFrame, onTrouble, onExpired });
  }

  send(change) {
    const last = this.changes.at(-1);
    const same = (field) => last[field] === change[field];
    const repeatable = ["set", "centre", "long", "short", "carry", "probe", "open"].includes(change.do);
    if (last && repeatable && ["do", "name", "k"].every(same)) this.changes.pop();
    this.changes.push(change);
    this.refresh();
  }

  // Go to another scenario, whatever was under way.
  jump(link) {
    this.link = link;
    this.changes = [];
    this.overtaken = this.busy;
    this.refresh();
  }

  get idle() {
    return !this.busy && !this.wanted;
  }

  refresh() {
    this.wanted = true;
    if (!this.busy && !this.closed) this.request();
  }

  async request() {
    const changes = this.changes.splice(0), { token, ...context } = this.context();
    this.busy = true;
    this.wanted = this.overtaken = false;
    this.onRequest();
    let response, frame;
    try {
      response = await fetch(FRAME, {
        method: "POST",
        headers: { "X-Live-View": token },
        body: JSON.stringify({ link: this.link, changes, ...context }),
        signal: AbortSignal.timeout(TIMEOUT),
      });
      frame = response.ok ? await response.json() : null;
    } catch {
      response = null;
    }
    this.busy = false;
    if (this.closed) return;
    if (this.overtaken) return this.request();
    if (frame?.expired) this.onExpired();
    // A proxy answers 502 and up for a server that is away.
    if (!response || response.status > 500 || frame?.expired) return this.retry(changes);
    if (frame) this.link = frame.link;
    // Python works on the next frame while this one is drawn.
    if (this.wanted) this.request();
    if (frame) this.onFrame(frame);
    else this.onTrouble("That change could not be drawn. The picture shows the last one that could.");
  }

  retry(changes) {
    this.changes.unshift(...changes);
    this.onTrouble("Reconnecting to the server. Your scenario is kept.");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), RETRY_AFTER);
  }
}
