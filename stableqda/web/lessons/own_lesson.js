// One's own lesson. The browser keeps its file, Python makes each change, and any can be undone.

import { ask, keep, keepLesson, kept, keptLesson } from "./requests.js";

const MOST_UNDOS = 20;
const ROOM_FOR_UNDOS = 2 ** 20; // characters; a browser stores about five times as many

export class OwnLesson {
  queue = Promise.resolve();

  constructor(host) {
    this.host = host;
  }

  get file() {
    return keptLesson(this.host, "own");
  }

  // Kept too, so that a lesson which a loaded file has replaced is not gone after a reload.
  get earlier() {
    return JSON.parse(kept(this.host, "earlier-lessons") ?? "[]");
  }

  set earlier(files) {
    const recent = files.slice(-MOST_UNDOS);
    while (recent.length > 1 && recent.join("").length > ROOM_FOR_UNDOS) recent.shift();
    keep(this.host, "earlier-lessons", JSON.stringify(recent));
  }

  // Resolves to Python's `editor_view`, after all the changes asked for before. None only reads.
  change(change = null) {
    return this.inTurn(async () => {
      const lesson = await ask(this.host, { call: "edit", file: this.file, change });
      if (change) this.replace(lesson.file, change.do === "rename");
      return lesson;
    });
  }

  load(file) {
    this.inTurn(() => this.replace(file));
    return this.change();
  }

  undo() {
    this.inTurn(() => {
      const { earlier } = this;
      if (earlier.length) keepLesson(this.host, "own", earlier.pop());
      Object.assign(this, { earlier, renaming: false });
    });
    return this.change();
  }

  // Typing a title is one change, however many keys it takes.
  replace(file, renaming = false) {
    const before = this.file;
    keepLesson(this.host, "own", file);
    if (before !== file && !(renaming && this.renaming)) this.earlier = [...this.earlier, before];
    this.renaming = renaming;
  }

  inTurn(work) {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}
