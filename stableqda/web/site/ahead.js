// While Python loads, the lessons' words and their first picture come from what the export computed.

let fetched;

// The stored answer to a request of the Lessons page, or null where only Python can give it.
export async function answerAhead(request, published) {
  fetched ??= fetch(new URL("../lessons-ahead.json", import.meta.url)).then((response) => response.json());
  const { outline, frame } = await fetched;
  if (request.call === "outline") return outlineAhead(outline, request, published);
  if (request.call || request.export || request.changes.length || request.guess || Object.keys(request.knobs).length) return null;
  return request.step === frame.step && request.link === frame.link ? frame : { pending: true, step: request.step, link: request.link };
}

function outlineAhead(outline, { files, student, address, last }, published) {
  if (student || JSON.stringify(files) !== JSON.stringify(published)) return null;
  const { lesson, step } = Object.fromEntries(new URLSearchParams(address));
  const keys = outline.groups.flatMap(({ lessons }) => lessons.flatMap(({ steps }) => steps.map(({ key }) => key)));
  const wanted = lesson ? `${lesson}/${step ?? ""}` : last || outline.start;
  const start = keys.find((key) => (wanted.endsWith("/") ? key.startsWith(wanted) : key === wanted));
  return start ? { ...outline, start } : null;
}
