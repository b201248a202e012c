// Asks Python for something other than a frame, and keeps what must outlive a reload.

const RETRY_AFTER = 1000;
const MOST_TRIES = 20;
const MOST_BYTES = 2 ** 20;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Rejects with an Error whose message can be shown. A lost line is tried again for a while.
export async function ask(host, request) {
  for (let tries = 1; ; tries++) {
    try {
      const answer = await host.ask(request);
      if (answer.problem) throw new Error(answer.problem);
      return answer;
    } catch (error) {
      if (!error.lost) throw error;
      if (tries === MOST_TRIES) throw Object.assign(new Error("The server cannot be reached. Your work is kept."), { lost: true });
      await pause(RETRY_AFTER);
    }
  }
}

// A chosen file in base64: no more of it than Python needs to see that it is too large.
export function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be opened.`));
    reader.readAsDataURL(file.slice(0, MOST_BYTES + 1));
  });
}

// The host's storage, with this page's memory to fall back on where the browser refuses it.
const refused = new Map();
export const kept = (host, key) => (refused.has(key) ? refused.get(key) : host.kept(key));
export const isKeptSafely = () => !refused.size;
export const NOT_KEPT = "This browser refuses to store anything, so a reload will lose your work. Save your file before you leave.";

export function keep(host, key, text) {
  host.keep(key, text);
  if (host.kept(key) === text) refused.delete(key);
  else refused.set(key, text);
}

// Lessons are kept as their files, under the names that they have in links.
export const keptLesson = (host, name) => kept(host, `lesson:${name}`);
export const keepLesson = (host, name, file) => keep(host, `lesson:${name}`, file);
