// Decisions are sent one after another, so that keys can be pressed as fast as the reviewer likes.
// New rows come only when the page is cleared or on undo, so the one in focus never turns into another.

const queue = document.querySelector("#queue");
const find = (selector) => queue.querySelector(selector);
const rows = () => [...queue.querySelectorAll("li:not([aria-busy])")];
const box = (row) => row.querySelector("input");
const ticked = () => rows().filter((row) => box(row).checked);

const KEYS = { a: "ask", k: "keep", d: "delete" };
const DONE = { ask: "Asked about", keep: "Kept", delete: "Deleted", undo: "Restored" };
const deletions = []; // each a list of rows, for undo
let pending = Promise.resolve();

function inTurn(work) {
  pending = pending.then(work).catch(() => say("That did not go through. Try again, or reload if you have been signed out."));
}

function say(text) {
  find("#outcome").textContent = text;
  find("#undo").hidden = !deletions.length;
}

async function ask(url, options) {
  const response = await fetch(url, { redirect: "error", ...options });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

/** Resolves to the rows that the decision applied to. The others had been changed by someone else. */
async function send(decision, chosen) {
  const response = await ask(queue.dataset.decide, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": find("[name=csrfmiddlewaretoken]").value },
    body: JSON.stringify({ decision, memories: chosen.map(({ dataset: { id, version } }) => ({ id, version })) }),
  });
  const { results } = await response.json();
  chosen.forEach((row, index) => (row.dataset.version = results[index].version ?? ""));
  const done = chosen.filter((row) => row.dataset.version);
  const refused = results.filter((result) => result.refused);
  if (decision === "delete" && done.length) deletions.push(done);
  if (decision === "undo") deletions.pop();
  say([
    done.length && `${DONE[decision]} ${done.length} ${done.length === 1 ? "memory" : "memories"}.`,
    refused.length && `${refused.length} left alone. ${refused[0].refused}`,
  ].filter(Boolean).join(" "));
  return done;
}

function decide(decision, chosen) {
  if (!chosen.length) return say("Select some memories first.");
  const before = rows();
  const left = before.filter((row) => !chosen.includes(row));
  const next = left.find((row) => before.indexOf(row) > before.indexOf(chosen[0])) ?? left.at(-1);
  for (const row of chosen) row.ariaBusy = "true";
  if (next) box(next).focus();
  inTurn(async () => {
    try {
      await send(decision, chosen);
      for (const { dataset } of chosen) find(`[data-id="${dataset.id}"]`)?.remove();
    } finally {
      for (const row of chosen) row.ariaBusy = null;
    }
    if (!find("li")) return refresh();
    const exact = find("#size data");
    if (exact) exact.textContent = exact.value -= chosen.length;
    showSelection();
  });
}

function undo() {
  inTurn(async () => {
    if (!deletions.length) return;
    const [first] = await send("undo", deletions.at(-1));
    await refresh(first?.dataset.id);
  });
}

async function refresh(focusOn) {
  const page = new DOMParser().parseFromString(await (await ask(location.href)).text(), "text/html");
  find("#page").replaceWith(page.querySelector("#page"));
  (find(`[data-id="${focusOn}"] input`) ?? find("li input") ?? find(".empty")).focus();
  showSelection();
}

function showSelection() {
  const count = ticked().length;
  find("#chosen").textContent = count ? `${count} selected` : "Select all";
  find("#all").checked = count > 0 && count === rows().length;
  find("#all").indeterminate = count > 0 && count < rows().length;
}

queue?.addEventListener("change", ({ target }) => {
  if (target.id === "all") for (const row of rows()) box(row).checked = target.checked;
  showSelection();
});

queue?.addEventListener("click", ({ target, detail: clicks }) => {
  const row = target.closest("li");
  // The second click of a double click would land on the row that has moved up.
  if (clicks > 1 || row?.ariaBusy) return;
  if (target.id === "undo") undo();
  else if (target.dataset.decision) decide(target.dataset.decision, row ? [row] : ticked());
});

queue?.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const row = event.target.closest("li:not([aria-busy])");
  if (key === "arrowdown" || key === "arrowup") {
    const next = rows()[rows().indexOf(row) + (key === "arrowdown" ? 1 : -1)];
    if (!next) return;
    box(next).focus();
  } else if (event.repeat) return; // a key that is held down must not clear the queue
  else if (key === "u") undo();
  else if (KEYS[key]) decide(KEYS[key], ticked().length || !row ? ticked() : [row]);
  else return;
  event.preventDefault();
});
