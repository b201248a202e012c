// Asks the host for frames: one request in flight, and the latest value wins.

const RETRY_AFTER = 1000;
const REPEATABLE = ["set", "centre", "long", "short", "carry", "probe", "line", "open"];

export class Channel {
  link = ""; // empty until the first frame, which then shows what the host last had
  subject = null; // the rows that `link` was last shown with
  changes = [];
  wanted = false;
  busy = false;

  // `context` supplies the rest of each request, such as the panels' aspect.
  constructor(host, { context, onRequest, onFrame, onTrouble }) {
    Object.assign(this, { host, context, onRequest, onFrame, onTrouble });
  }

  send(change) {
    const last = this.changes.at(-1);
    const same = (field) => last[field] === change[field];
    if (last && REPEATABLE.includes(change.do) && ["do", "name", "k", "cluster"].every(same)) this.changes.pop();
    this.changes.push(change);
    this.refresh();
  }

  // Go to another scenario, whatever was under way.
  jump(link) {
    Object.assign(this, { link, subject: null, changes: [], overtaken: this.busy });
    this.refresh();
  }

  get idle() {
    return !this.busy && !this.wanted;
  }

  refresh() {
    this.wanted = true;
    if (!this.busy && !this.closed) this.request();
  }

  // Resolves once every change so far is in `link`, or has failed to arrive.
  async caughtUp() {
    while (this.busy) await this.answer.catch(() => {});
  }

  // Something other than a frame, such as a download, about the scenario on screen.
  async fetch(extra) {
    await this.caughtUp();
    return this.host.ask({ link: this.link, subject: this.subject, changes: [], ...this.context(), ...extra });
  }

  async request() {
    const changes = this.changes.splice(0);
    this.busy = true;
    this.wanted = this.overtaken = false;
    this.onRequest();
    let frame, failure;
    try {
      this.answer = this.host.ask({ link: this.link, subject: this.subject, changes, ...this.context() });
      frame = await this.answer;
    } catch (error) {
      failure = error;
    }
    this.busy = false;
    if (this.closed) return;
    if (this.overtaken) return this.request();
    if (failure?.lost) return this.retry(changes, failure.message);
    if (frame) Object.assign(this, { link: frame.link, subject: frame.subject });
    // Python works on the next frame while this one is drawn.
    if (this.wanted) this.request();
    if (frame) this.onFrame(frame);
    else this.onTrouble("That change could not be drawn. The picture shows the last one that could.");
  }

  retry(changes, message) {
    this.changes.unshift(...changes);
    this.onTrouble(message);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), RETRY_AFTER);
  }
}
