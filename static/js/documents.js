// Adding a document, with progress while it is sent and then while it is read.

import { csrfHeader, Failure, reading } from "./api.js";
import { $, announce, clearFailure, once, refresh, showFailure } from "./page.js";

// fetch() cannot report the progress of an upload.
function upload(url, fields, onProgress) {
  return new Promise((resolve, reject) => {
    const sending = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    sending.open("POST", url);
    for (const header of Object.entries(csrfHeader)) sending.setRequestHeader(...header);
    sending.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    sending.onerror = () => reject(new Failure());
    sending.onload = () => {
      if (sending.status === 202) resolve(sending.response);
      else reject(new Failure(sending.status, sending.response ?? {}));
    };
    sending.send(fields);
  });
}

async function add(form) {
  const fields = new FormData();
  for (const [name, value] of new FormData(form)) if (value) fields.append(name, value);
  const bar = $("progress", form);
  clearFailure(form);
  try {
    if (fields.get("file")?.size > 25 * 2 ** 20) {
      throw new Failure(400, { fields: { file: ["This file is over 25 MB. Try adding it in parts."] } });
    }
    bar.hidden = false;
    const { id, is_new } = await upload(form.action, fields, (share) => (bar.value = share));
    if (!is_new) sessionStorage.toast = JSON.stringify(["You have already added this document."]);
    location.assign(`${location.pathname}/${id}`);
  } catch (failure) {
    bar.hidden = true;
    if (failure.field === "dated") {
      form.elements.dated.closest(".field").hidden = false;
      if (!fields.has("dated")) failure.message = "We couldn’t find a date in it. A rough one will do.";
    }
    showFailure(form, failure);
  }
}

for (const form of document.querySelectorAll("form[data-uploads]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    once(form, () => add(form));
  });
  // A date given for one file must not stick to the next.
  form.elements.file?.addEventListener("change", () => (form.elements.dated.value = ""));
}

async function follow(bar) {
  for await (const { unread } of reading(bar.dataset.follows)) bar.value = bar.max - unread;
  await refresh();
  announce("We have finished reading the document.");
}

if ($("[data-follows]")) follow($("[data-follows]")).catch(() => {});
