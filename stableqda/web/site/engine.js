// The page's side of the worker that runs Python.

import { Requests } from "../hosts/requests.js";

export class Engine {
  requests = new Requests();
  running = false;

  // `onProgress` gets the bytes loaded so far.
  constructor(files, { onProgress, onRunning, onFailure }) {
    let loadedSoFar = 0;
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.worker.onerror = ({ message }) => onFailure(message ?? "The worker could not be loaded.");
    this.worker.onmessage = ({ data: { loaded, running, failed, reply } }) => {
      if (reply) this.requests.receive(JSON.parse(reply));
      else if (failed) onFailure(failed);
      else if (running) {
        this.running = true;
        onRunning();
      } else {
        loadedSoFar += loaded;
        onProgress(loadedSoFar);
      }
    };
    this.worker.postMessage({ files });
  }

  ask(view, request) {
    return this.requests.send((id) => this.worker.postMessage(JSON.stringify({ id, view, request })));
  }
}
