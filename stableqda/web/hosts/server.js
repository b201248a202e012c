// The dashboard as a host: a Streamlit component around a view, with frames over a socket.

import { View } from "../live/view.js";
import { FrameSocket } from "./socket.js";

const HOME = new URL("../../", import.meta.url);
const isStreamlits = (part) => /^embed(_options)?=/.test(part);
const presenters = new Set();

class ServerHost {
  ownsPage = true;
  socket = new FrameSocket();

  connect({ data, setTriggerValue }) {
    Object.assign(this, { token: data.token, setTriggerValue, page: location.pathname });
  }

  async ask(request) {
    try {
      return await this.socket.ask(this.token, request);
    } catch (error) {
      // The session is gone, as after a restart. A run of the script brings a new token.
      if (error.expired) this.setTriggerValue("rerun", true);
      throw error;
    }
  }

  readLink() {
    return location.search.slice(1).split("&").filter((part) => !isStreamlits(part)).join("&");
  }

  writeLink(query) {
    if (location.pathname !== this.page) return;
    const others = location.search.slice(1).split("&").filter(isStreamlits);
    history.replaceState(history.state, "", `?${[query, ...others].join("&")}`);
  }

  onLink(listener) {
    addEventListener("popstate", listener);
  }

  keep(key, text) {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
  }

  kept(key) {
    return localStorage.getItem(key);
  }

  present(on) {
    presenters[on ? "add" : "delete"](this);
    document.body.classList.toggle("presenting", presenters.size > 0);
  }

  embedUrl(query) {
    return `${HOME}?${query}&embed=true`;
  }
}

const views = new WeakMap();

export const mounter = (Kind) => (component) => {
  const parent = component.parentElement;
  if (!views.has(parent)) views.set(parent, new Kind(parent, new ServerHost()));
  const view = views.get(parent);
  parent.host.style.setProperty("--covered", "3rem"); // by the navigation bar
  view.host.connect(component);
  view.show(component.data);
  // Streamlit also runs the clean-up of a call that a newer one has overtaken.
  return () => setTimeout(() => {
    if (parent.isConnected) return;
    view.close();
    view.host.socket.close();
  });
};

export default mounter(View);
