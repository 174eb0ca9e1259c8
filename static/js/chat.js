// Sending a message, showing the reply as it streams, and then what was remembered.

import { call, reading, request } from "./api.js";
import { $, announce, clearFailure, once, refresh, showFailure } from "./page.js";

const form = $("#composer");
const box = form.elements.content;
const scroller = $(".scroller");
const sending = $("#sending");
const { child, home } = form.dataset;
let { conversation } = form.dataset;

const toEnd = () => scroller.scrollTo(0, scroller.scrollHeight);
const nearEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 120;

function bubble(role, text) {
  const turn = $("#turn").content.firstElementChild.cloneNode(true);
  turn.classList.add(role);
  turn.firstElementChild.textContent = text;
  sending.append(turn);
  toEnd();
  return turn.firstElementChild;
}

async function* deltas(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const data = event.replace(/^data: /, "");
      if (data === "[DONE]") return;
      yield JSON.parse(data).delta ?? "";
    }
  }
  throw new Error("The stream ended early.");
}

async function send(content) {
  clearFailure(form);
  sending.replaceChildren();
  const question = bubble("user", content);
  const answer = bubble("assistant", "");
  box.value = "";
  let response;
  try {
    conversation ||= (await call("POST", `${child}/conversations`)).id;
    response = await request("POST", `/api/conversations/${conversation}/reply`, { content });
  } catch (failure) {
    sending.replaceChildren();
    box.value = [content, box.value].join("\n").trim();
    return showFailure(form, { message: `Not sent. ${failure.message}` });
  }
  history.replaceState(null, "", `${home}/${conversation}`);
  await stream(response, answer);
  announce(answer.textContent);
  try {
    await refreshAtEnd();
  } catch {
    return; // What is on the screen is still right; it only lacks its formatting.
  }
  question.parentElement.remove();
  const rest = notStored(answer.textContent);
  if (rest) answer.replaceChildren(folded(rest));
  else answer.parentElement.remove();
}

// A long list would push "Remembered" off a phone's screen.
function folded(text) {
  const [heading, ...lines] = text.split("\n");
  if (text.length < 300 || !heading.endsWith(":")) return text;
  const details = document.createElement("details");
  details.append(Object.assign(document.createElement("summary"), { textContent: heading }), lines.join("\n").trim());
  return details;
}

// The transcript leaves out an apology, and the list of memories that is given when there is no model.
function notStored(streamed) {
  const last = [...document.querySelectorAll("#log .turn")].at(-1);
  if (!last?.matches(".assistant")) return streamed;
  const stored = $(".bubble", last).textContent.trim();
  return streamed.startsWith(stored) ? streamed.slice(stored.length).trim() : "";
}

async function stream(response, answer) {
  try {
    for await (const delta of deltas(response)) {
      const following = nearEnd();
      answer.append(delta);
      if (following) toEnd();
    }
  } catch {
    answer.append("\n\nThe reply was cut short. Your message is saved.");
  }
}

async function refreshAtEnd() {
  const following = nearEnd();
  await refresh();
  if (following) toEnd();
}

let watches = 0;

async function refreshOnceRead() {
  const watch = ++watches;
  if (!$("#unread")) return;
  for await (const { unread } of reading(`/api/conversations/${conversation}`)) {
    if (watch !== watches || form.ariaBusy) return; // The next message will look for itself.
    if (!unread) await refreshAtEnd();
  }
}

function announceWhatWasLearned() {
  if ($("#unread") || $(".error", form)) return;
  const learned = [...document.querySelectorAll("#log .turn.user")].at(-1).querySelectorAll(".learned p");
  if (learned.length) announce([...learned].map((line) => line.textContent).join(". "));
}

async function listNewest() {
  const { results } = await call("GET", `${child}/memories?limit=10`);
  const lines = results.map(({ category, fact }) => {
    const line = $("#glimpse").content.firstElementChild.cloneNode(true);
    line.classList.add(category);
    $("use", line).href.baseVal += category;
    $("bdi", line).textContent = fact;
    return line;
  });
  showGlance(lines, "Nothing yet. Facts will appear here as you chat.");
}

function showGlance(lines, otherwise) {
  $(".glance ul").replaceChildren(...lines);
  Object.assign($(".glance p"), { textContent: otherwise, hidden: lines.length > 0 });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!box.value.trim()) return box.focus();
  await once(form, () => send(box.value.trim()));
  refreshOnceRead().then(announceWhatWasLearned).catch(() => {});
});

// On a touch screen Enter is the only way to start a new line.
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || matchMedia("(pointer: coarse)").matches) return;
  event.preventDefault();
  form.requestSubmit();
});

// The list is beside the chat only where there is room for it.
const roomy = matchMedia("(min-width: 76rem)");
const glance = () => roomy.matches && $(".glance") && listNewest().catch((failure) => showGlance([], failure.message));
roomy.addEventListener("change", glance);
document.addEventListener("refreshed", glance);
addEventListener("load", () => {
  glance();
  if (conversation && !location.hash) toEnd();
  refreshOnceRead().catch(() => {});
});
