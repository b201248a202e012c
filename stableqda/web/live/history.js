// The links to go back to. One step covers a whole drag, or a held key.

const MOST_STEPS = 200;

export class History {
  links = [];
  inGesture = false;

  get length() {
    return this.links.length;
  }

  // Called before each change, with the link that it starts from.
  note(link) {
    if (!this.inGesture && this.links.at(-1) !== link) this.links = [...this.links, link].slice(-MOST_STEPS);
    this.inGesture = true;
  }

  endGesture() {
    this.inGesture = false;
  }

  back() {
    this.endGesture();
    return this.links.pop();
  }

  clear() {
    this.links = [];
  }
}
