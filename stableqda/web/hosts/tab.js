// What a view asks of its host where it has a browser tab to itself: the address, and storage.

const isTheHosts = (part) => /^embed(_options)?=/.test(part);
const parts = () => location.search.slice(1).split("&").filter(Boolean);

// `signal` ends the host's listening, when its view goes.
export function tabHost(signal) {
  // A view that is on its way out must not write on the next page's address.
  const path = location.pathname, here = () => location.pathname === path && !signal.aborted;
  const readLink = () => parts().filter((part) => !isTheHosts(part)).join("&");
  return {
    ownsPage: true,
    readLink,
    writeLink(query) {
      if (here() && query !== readLink()) history.replaceState(history.state, "", `?${[query, ...parts().filter(isTheHosts)].join("&")}`);
    },
    onLink: (listener) => addEventListener("popstate", () => here() && listener(readLink()), { signal }),
    kept: (key) => inStorage(() => localStorage.getItem(`stableqda:${key}`)),
    keep: (key, text) => inStorage(() => (text === null ? localStorage.removeItem(`stableqda:${key}`) : localStorage.setItem(`stableqda:${key}`, text))),
    present: (on) => document.body.classList.toggle("presenting", on),
  };
}

// A frame in another site's page may be refused storage.
function inStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
