// While Python loads, the lessons' words and their first picture come from what the export computed.

let fetched;

// The stored answer to a request of the Lessons page, or null where only Python can give it.
export async function answerAhead(request, published) {
  fetched ??= fetch(new URL("../lessons-ahead.json", import.meta.url)).then((response) => response.json());
  const { outline, frame } = await fetched;
  if (request.call === "outline") return outlineAhead(outline, request, published);
  if (request.call || request.export || request.changes.length || request.guess) return null;
  return request.step === frame.step && request.link === frame.link ? frame : { pending: true, step: request.step, link: request.link };
}

function outlineAhead(outline, { files, student, address, last }, published) {
  if (student || JSON.stringify(files) !== JSON.stringify(published)) return null;
  const named = new URLSearchParams(address);
  const start = named.has("lesson") ? `${named.get("lesson")}/${named.get("step")}` : last || outline.start;
  const known = outline.groups.some(({ lessons }) => lessons.some(({ steps }) => steps.some(({ key }) => key === start)));
  return known ? { ...outline, start } : null;
}
