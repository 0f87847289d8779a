// Calls to the server, with the API key where it wants one. Paths are relative, so a proxy may add a prefix.

const KEY_NAME = "qa-ray-key";
const MOST_BYTES = Number(document.body.dataset.mostBytes);
const dialog = document.querySelector("#key-dialog");

export async function summarize({ id, title, text, url, notes = [] }, pairs, signal) {
  const response = await call("v1/summarize", { ...withJson({ id, title, text, pairs, attention: true }), signal });
  const digest = await response.json();
  return { ...digest, url, notes: [...notes, ...digest.notes] };
}

export async function readFile(file, signal) {
  const options = { method: "POST", body: file, headers: { "Content-Type": "application/octet-stream" }, signal };
  return (await call(`v1/read?${new URLSearchParams({ name: file.name })}`, options)).json();
}

export async function exportDigest(digest, format) {
  return (await call("v1/export", withJson({ digest, format }))).blob();
}

/** Asks for the key until the server takes it. */
export const checkKey = () => call("openapi.json");

/** Resolves to whether a key was given. */
export async function askForKey(fault = "") {
  const field = dialog.querySelector("input");
  dialog.querySelector(".fault").textContent = fault;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  if (dialog.returnValue) sessionStorage.setItem(KEY_NAME, field.value.trim());
  dialog.querySelector("form").reset();
  return Boolean(dialog.returnValue);
}

function withJson(value) {
  return { method: "POST", body: new Blob([JSON.stringify(value)], { type: "application/json" }) };
}

async function call(path, options = {}) {
  // The server would hang up in mid-upload, and the browser would then hide its reason.
  if (options.body?.size > MOST_BYTES) throw new Error(`That is over the limit of ${MOST_BYTES / 1e6} MB.`);
  const key = sessionStorage.getItem(KEY_NAME);
  const response = await fetch(path, { ...options, headers: { ...options.headers, ...bearer(key) } }).catch(() => {
    throw new Error("The server cannot be reached. Is it still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    sessionStorage.removeItem(KEY_NAME);
    if (await askForKey(key ? "The server refused that key." : "")) return call(path, options);
    throw new Error("This server answers only with its API key.");
  }
  const { error = `The server answered ${response.status}.` } = await response.json().catch(() => ({}));
  const wait = response.headers.get("Retry-After");
  throw new Error(wait ? `${error} Try again in ${wait} seconds.` : error);
}

/** A header holds bytes, and the server compares them as UTF-8. */
function bearer(key) {
  return key ? { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}` } : {};
}
