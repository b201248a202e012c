// The dashboard as a host: a Streamlit component around a view, with frames over a socket.

import { View } from "../live/view.js";
import { FrameSocket } from "./socket.js";
import { tabHost } from "./tab.js";

const HOME = new URL("../../", import.meta.url);
const mounted = new WeakMap();

// `latest()` gives the component as the script's last run left it.
function serverHost(latest, signal) {
  const socket = new FrameSocket();
  signal.addEventListener("abort", () => socket.close());
  return {
    ...tabHost(signal),
    async ask(request) {
      try {
        return await socket.ask(latest().data.token, request);
      } catch (error) {
        // The session is gone, as after a restart. A run of the script brings a new token.
        if (error.expired) latest().setTriggerValue("rerun", true);
        throw error;
      }
    },
    published: latest().data.published,
    opensTables: true,
    embedUrl: (query) => `${HOME}?${query}&embed=true`,
    lessonsUrl: (query) => `${HOME}lessons?${query}`,
    openPlayground: (scenario) => latest().setTriggerValue("playground", scenario),
  };
}

export const mounter = (Kind) => (component) => {
  const parent = component.parentElement;
  if (!mounted.has(parent)) mounted.set(parent, { stop: new AbortController() });
  const mount = Object.assign(mounted.get(parent), { component });
  mount.view ??= new Kind(parent, serverHost(() => mount.component, mount.stop.signal));
  parent.host.style.setProperty("--covered", "3rem"); // by the navigation bar
  mount.view.show(component.data);
  // Streamlit also runs the clean-up of a call that a newer one has overtaken.
  return () => setTimeout(() => {
    if (parent.isConnected) return;
    mount.view.close();
    mount.stop.abort();
  });
};

export default mounter(View);
