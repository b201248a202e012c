// This tab's secret, kept in the tab's own storage, and the requests that carry it.

const { name: HOME, type: ARRIVAL } = performance.getEntriesByType("navigation")[0];
const KEY = `stableqda ${new URL(".", HOME).pathname}`;
const SEEN_EVERY = 60_000;
const TWIN_ANSWERS_WITHIN = 120;
const PATIENCE = 1500;
export const GONE = 410;

// A page in another site's frame may be denied storage. Its tab then lasts until it is reloaded.
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

const kept = JSON.parse(stored((storage) => storage.getItem(KEY))) ?? {};
if (ARRIVAL === "navigate") kept.plotted = false; // a link opens its own scenario
let page; // the component through which Python hears from this tab

// A duplicated tab starts with a copy of this storage. If the first still answers, start afresh.
const others = new BroadcastChannel(KEY);
others.onmessage = ({ data }) => {
  if (data.asks && data.asks === kept.secret) others.postMessage({ holds: data.asks });
  if (data.holds && data.holds === kept.secret && !settled) keep({ secret: null, held: null });
};
let settled = !kept.secret;
others.postMessage({ asks: kept.secret });
const settling = new Promise((resolve) => setTimeout(resolve, settled ? 0 : TWIN_ANSWERS_WITHIN));

let knowSecret;
const known = new Promise((resolve) => { knowSecret = resolve; });

export function keep(values) {
  Object.assign(kept, values);
  stored((storage) => storage.setItem(KEY, JSON.stringify(kept)));
}

export async function greet(component) {
  page = component;
  await settling;
  settled = true;
  if (!kept.secret) keep({ secret: component.data.secret });
  knowSecret();
  if (component.data.waiting || component.data.secret !== kept.secret) refresh();
}

// Have Python run the page again, knowing which tab this is and what it takes itself to hold.
export function refresh() {
  page.setTriggerValue("claim", kept);
}

export function address(path, name = "") {
  return new URL(`uploads/${path}?${new URLSearchParams({ name })}`, HOME);
}

export function headers() {
  return { "X-Tab": kept.secret };
}

export function post(path, name, body) {
  return fetch(address(path, name), { method: "POST", headers: headers(), body });
}

// After a long gap the server may need a run of the page before it can answer.
export async function insist(ask) {
  await known;
  let answer = await ask();
  for (let tries = 0; answer.status === GONE && tries < 3; tries++) {
    refresh();
    await new Promise((resolve) => setTimeout(resolve, PATIENCE));
    answer = await ask();
  }
  return answer;
}

// While the tab is open its files and choices stay. If they have gone all the same, the page must say so.
async function stay() {
  if (!kept.secret) return;
  const response = await post("seen").catch(() => null);
  if (response?.status === GONE && kept.held) refresh();
}
setInterval(stay, SEEN_EVERY);
document.addEventListener("visibilitychange", stay);
