// One figure for a slide or a course page: the dialog that writes its iframe, and its layout.

import { withControls } from "./address.js";
import { button, el } from "./dom.js";

// The Playground's layout, cut down to the controls that an embed names.
export function embedded(layout, names) {
  const controls = layout.controls.filter(({ name }) => names.includes(name));
  return { ...layout, controls, presets: [], column: false, embedded: true, height: "calc(100vh - 1rem)" };
}

export function offerEmbed({ host, layout, root }, link) {
  const boxes = new Map(layout.controls.map((control) => [control, el("input", { type: "checkbox", checked: control.name === "tail" && "" })]));
  const code = el("textarea", { readonly: "", rows: 4, "aria-label": "Code to paste", onfocus: () => code.select() });
  const preview = el("a", { target: "_blank", rel: "noopener" }, "Preview");
  const copy = button("Copy", async () => {
    code.select();
    // A page served without HTTPS has no clipboard, and then the text stays selected.
    await navigator.clipboard?.writeText(code.value);
    copy.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
  });

  function write() {
    const names = [...boxes].filter(([, box]) => box.checked).map(([{ name }]) => name);
    preview.href = host.embedUrl(withControls(link, names));
    code.value = `<iframe src="${preview.href}" width="960" height="600" style="border: 0; max-width: 100%" title="Discriminant analysis"></iframe>`;
    copy.textContent = "Copy";
  }

  const groups = Map.groupBy(layout.controls, ({ group }) => group);
  const choices = [...groups].map(([group, members]) => el("fieldset", {}, el("legend", {}, group), members.map((control) => el("label", {}, boxes.get(control), control.label))));
  const dialog = el(
    "dialog",
    { class: "embed", "aria-label": "Embed this figure", onchange: write, onclose: () => dialog.remove() },
    el("h2", {}, "Embed this figure"),
    el("p", {}, "It shows this scenario with no navigation. Tick the controls that its readers get."),
    el("div", { class: "choices" }, choices),
    code,
    el("div", { class: "actions" }, copy, preview, button("Close", () => dialog.close())),
  );
  write();
  root.append(dialog);
  dialog.showModal();
}
