// Everything here is an extra: the pages work without it.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

// Safari sends the Enter that confirms a conversion after the composition has ended, but still as key code 229.
const composing = (event) => event.isComposing || event.keyCode === 229;

function respectInputMethods(form) {
  let confirming = false;
  form.addEventListener("keydown", (event) => (confirming = event.key === "Enter" && composing(event)));
  for (const type of ["keyup", "pointerdown"]) form.addEventListener(type, () => (confirming = false));
  form.addEventListener("submit", (event) => confirming && event.preventDefault());
}

function suggestWhileTyping(form) {
  const input = form.elements.q;
  const list = form.querySelector("[role=listbox]");
  let typed = input.value;
  let active = -1;
  let latest;

  function show(suggestions) {
    list.replaceChildren(
      ...suggestions.map((text, n) =>
        Object.assign(document.createElement("li"), { id: `suggestion-${n}`, role: "option", dir: "auto", textContent: text }),
      ),
    );
    list.hidden = !suggestions.length;
    input.ariaExpanded = !list.hidden;
    select(-1);
  }

  function select(n) {
    active = n;
    [...list.children].forEach((option, at) => (option.ariaSelected = at === n));
    input.setAttribute("aria-activedescendant", list.children[n]?.id ?? "");
  }

  function close() {
    latest = null;
    show([]);
  }

  async function ask(event) {
    typed = input.value;
    if (event.isComposing || typed.length > 200) return close();
    const mine = (latest = {});
    await pause(0.08);
    if (latest !== mine) return;
    const reply = await fetch(`${form.dataset.suggestions}&q=${encodeURIComponent(typed)}`).catch(() => null);
    const found = reply?.ok ? (await reply.json()).suggestions : [];
    if (latest === mine) show(found.filter((text) => text !== typed));
  }

  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: false });
  input.setAttribute("aria-controls", list.id);
  input.addEventListener("input", ask);
  input.addEventListener("compositionend", ask);
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Escape: 0 }[event.key];
    if (step === undefined || list.hidden || composing(event)) return;
    event.preventDefault();
    const places = list.children.length + 1;
    if (step) select(((active + 1 + step + places) % places) - 1);
    else close();
    input.value = list.children[active]?.textContent ?? typed;
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  list.addEventListener("click", (event) => {
    if (event.target.role !== "option") return;
    input.value = event.target.textContent;
    form.requestSubmit();
  });
}

// Each element of the reply takes the place of the one with its id.
async function swap(url, options) {
  const reply = await fetch(url, options).catch(() => null);
  if (!reply?.ok || reply.redirected) return false;
  const arrived = Object.assign(document.createElement("template"), { innerHTML: await reply.text() });
  for (const element of [...arrived.content.children]) document.getElementById(element.id)?.replaceWith(element);
  return true;
}

async function awaitSummaries(hits) {
  const waiting = () => all(".waiting", hits);
  for (let seconds = 0.4, left = 120; waiting().length && left > 0; seconds = Math.min(4, seconds * 1.3)) {
    await pause(seconds);
    left -= seconds;
    await swap(hits.dataset.arrivals + waiting().map((one) => `&n=${one.closest(".hit").dataset.number}`).join(""));
  }
  for (const summary of waiting()) Object.assign(summary, { className: "summary muted", textContent: hits.dataset.late });
}

// A few sentences at a time, from where the reader is.
async function translateOnDemand(form) {
  form.classList.remove("stalled");
  for (let failures = 0, due; (due = all("[data-sentence]")).length; ) {
    const ahead = due.filter((cell) => cell.getBoundingClientRect().bottom > 0);
    const batch = (ahead.length ? ahead : due).slice(0, 5);
    const body = new FormData(form);
    for (const cell of batch) body.append("n", cell.dataset.sentence);
    if ((await swap(form.action, { method: "POST", body })) && !batch[0].isConnected) failures = 0;
    else if (++failures < 4) await pause(2 * failures);
    else return form.classList.add("stalled");
  }
}

async function explainWhenOpened(section) {
  if (!section.open) await new Promise((resolve) => section.addEventListener("toggle", resolve, { once: true }));
  const reply = await fetch(section.dataset.meanings).catch(() => null);
  const meanings = new Map(Object.entries(reply?.ok ? await reply.json() : {}));
  const { lang, dir } = document.querySelector(".understood select");
  for (const [term, note] of all(".choice:has(i)", section).map((choice) => choice.children)) {
    if (meanings.has(term.textContent)) Object.assign(note, { lang, dir, textContent: meanings.get(term.textContent) });
  }
}

// Switching a word off loads a new page; the keyboard carries on from the same word.
function keepFocus(panel) {
  const name = (button) => (button.role === "switch" ? "across" : button.value);
  panel.addEventListener("submit", (event) => sessionStorage.setItem("pressed", name(event.submitter)));
  const pressed = sessionStorage.getItem("pressed");
  sessionStorage.removeItem("pressed");
  if (pressed) all("button", panel).find((button) => name(button) === pressed)?.focus();
}

all("form").forEach(respectInputMethods);
all("[data-suggestions]").forEach(suggestWhileTyping);
all("[data-arrivals]").forEach(awaitSummaries);
all(".on-demand").forEach(translateOnDemand);
all("[data-meanings]").forEach(explainWhenOpened);
all(".understood").forEach(keepFocus);

addEventListener("click", (event) => {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(event.target);
});

addEventListener("keydown", (event) => {
  if (composing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") {
    for (const open of all(".menu[open], .improve[open]:focus-within")) {
      open.open = false;
      open.querySelector("summary").focus();
    }
  } else if (event.key === "/" && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    document.querySelector("[name=q][type=search]")?.select();
  }
});
