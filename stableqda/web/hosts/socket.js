// A view's line to the dashboard's server. It is opened again by the first request after a loss.

import { Requests, lost } from "./requests.js";

const ADDRESS = new URL("../frames", import.meta.url).href.replace(/^http/, "ws");
// The server speaks every few seconds while it works, so a longer silence is a dead line.
const LONGEST_SILENCE = 20_000;
const RECONNECTING = "Reconnecting to the server. Your scenario is kept.";

export class FrameSocket {
  requests = new Requests();

  // Rejects with `expired` when the server knows no view by that token, as after a restart.
  async ask(token, request) {
    if (!this.socket) this.open();
    const { socket } = this;
    const reply = this.requests.send((id) => this.opened.then(() => socket.send(JSON.stringify({ id, token, request }))));
    this.expectWord();
    const answer = await reply;
    if (answer.expired) throw Object.assign(lost(RECONNECTING), { expired: true });
    return answer;
  }

  open() {
    const socket = new WebSocket(ADDRESS);
    this.socket = socket;
    this.opened = new Promise((resolve) => socket.addEventListener("open", resolve));
    socket.onclose = () => this.close();
    socket.onmessage = ({ data }) => {
      this.requests.receive(JSON.parse(data));
      this.expectWord();
    };
  }

  expectWord() {
    clearTimeout(this.silence);
    if (this.requests.open) this.silence = setTimeout(() => this.close(), LONGEST_SILENCE);
  }

  close() {
    clearTimeout(this.silence);
    if (this.socket) Object.assign(this.socket, { onclose: null, onmessage: null }).close();
    this.socket = null;
    this.requests.abandon(lost(RECONNECTING));
  }
}
