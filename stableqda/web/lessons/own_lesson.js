// One's own lesson. The browser keeps its file, Python makes each change, and any can be undone.

import { ask, keepLesson, keptLesson } from "./requests.js";

export class OwnLesson {
  earlier = [];
  queue = Promise.resolve();

  constructor(host) {
    this.host = host;
  }

  get file() {
    return keptLesson(this.host, "own");
  }

  // Resolves to Python's `editor_view`, after all the changes asked for before. None only reads.
  change(change = null) {
    return this.inTurn(async () => {
      const lesson = await ask(this.host, { call: "edit", file: this.file, change });
      // Typing a title is one change, however many keys it takes.
      if (change) this.replace(lesson.file, change.do === "rename" && this.lastChange === "rename");
      this.lastChange = change?.do ?? this.lastChange;
      return lesson;
    });
  }

  load(file) {
    this.inTurn(() => this.replace(file));
    return this.change();
  }

  undo() {
    this.inTurn(() => {
      this.lastChange = null;
      if (this.earlier.length) keepLesson(this.host, "own", this.earlier.pop());
    });
    return this.change();
  }

  replace(file, merged = false) {
    if (!merged) this.earlier.push(this.file);
    this.lastChange = null;
    keepLesson(this.host, "own", file);
  }

  inTurn(work) {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}
