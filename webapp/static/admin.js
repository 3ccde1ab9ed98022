// Keys and live parts for the admin area. Every page also works without this file.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const takesText = (element) => element.matches("textarea, select, input:not([type=checkbox], [type=radio])");
// Safari ends a composition before the Enter that confirms it, and marks that key with code 229.
const composing = (event) => event.isComposing || event.keyCode === 229;

function moveInList(step) {
  const rows = all("[data-row]");
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  rows[at < 0 ? 0 : at + step]?.querySelector("a").focus();
}

function press(key) {
  const row = document.activeElement.closest("[data-row]");
  const control = all("[data-key]").find((element) => element.dataset.key === key);
  if (key === "j" || key === "k") {
    moveInList(key === "j" ? 1 : -1);
  } else if (key === "x" && row) {
    row.querySelector("[type=checkbox]")?.click();
  } else if (control && takesText(control)) {
    control.focus();
    control.setSelectionRange(control.value.length, control.value.length);
  } else {
    control?.click();
    return Boolean(control);
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  if (composing(event) || event.altKey) return;
  const withControl = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && withControl) {
    event.preventDefault();
    if (!event.repeat) document.querySelector("[data-confirm-key]")?.click();
  } else if (event.key === "Enter" && event.target.matches("[data-row] input, [data-select-all]")) {
    event.preventDefault();
  } else if (takesText(event.target)) {
    if (event.key === "Escape" && event.target.type !== "search") event.target.blur();
  } else if (!withControl && (!event.repeat || "jk".includes(event.key)) && press(event.key.toLowerCase())) {
    event.preventDefault();
  }
});

for (const box of all("[data-select-all]")) {
  box.hidden = false;
  box.addEventListener("change", () => all("[name=item]").forEach((item) => (item.checked = box.checked)));
}

for (const button of all("[data-ask]")) {
  button.addEventListener("click", (event) => confirm(button.dataset.ask) || event.preventDefault());
}

all("[data-without-script]").forEach((element) => (element.hidden = true));

function offerCandidates(editor) {
  const mark = () => {
    for (const button of all(".candidates [name=pick]")) button.ariaPressed = String(button.value === editor.value);
  };
  for (const button of all("[name=pick]")) {
    button.addEventListener("click", (event) => {
      event.preventDefault();
      editor.value = button.value;
      editor.dispatchEvent(new Event("input"));
    });
  }
  editor.addEventListener("input", mark);
  mark();
}

// The HTML comes from our own templates, which escape every text.
function previewResults(editor, panel) {
  let timer;
  let latest = 0;
  async function refresh() {
    const mine = ++latest;
    const reply = await fetch(panel.dataset.preview, { method: "POST", body: new FormData(editor.form) }).catch(() => null);
    const html = reply?.ok && !reply.redirected ? await reply.text() : "";
    if (mine === latest) panel.innerHTML = html;
  }
  editor.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, 350);
  });
  refresh();
}

// A part of the page that is fetched again for as long as the server marks it as live.
async function follow(part) {
  await new Promise((resolve) => setTimeout(resolve, 1500));
  const busy = document.hidden || part.contains(document.activeElement);
  const reply = busy ? null : await fetch(location.href).catch(() => null);
  if (reply?.ok) {
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById(part.id);
    if (!fresh) return;
    part.replaceWith(fresh);
    part = fresh;
  }
  if ("live" in part.dataset) follow(part);
}

const editor = document.querySelector("#judge textarea");
if (editor) offerCandidates(editor);
all("[data-preview]").forEach((panel) => previewResults(editor, panel));
all("[data-live]").forEach(follow);
