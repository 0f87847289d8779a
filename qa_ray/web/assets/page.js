// The page's two views: giving an article, and working on its digest.

import { Draft } from "./draft.js";
import { finishEditing, setBusy, showDraft, showWaiting } from "./editor.js";
import { complain, say, showNotes } from "./messages.js";
import * as server from "./server.js";

const $ = (selector) => document.querySelector(selector);
let article = null;
let draft = null;
let running = new AbortController();

function showView(isDigest) {
  $("#start").hidden = isDigest;
  $("#digest").hidden = $("#toolbar").hidden = !isDigest;
  $("#export").disabled = !draft;
  $(isDigest ? "#digest" : "#text").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function stopWork() {
  running.abort();
  setBusy(false);
  say("");
}

/** One call at a time: a later one ends an earlier. Resolves to null if it was ended, or failed. */
async function work(doing, call) {
  stopWork();
  const { signal } = (running = new AbortController());
  say(doing, { busy: true });
  setBusy(true);
  try {
    const result = await call(signal);
    signal.throwIfAborted();
    stopWork();
    return result;
  } catch (error) {
    if (signal.aborted) return null;
    stopWork();
    complain(error);
    if (!draft) showView(false);
    return null;
  }
}

async function summarize() {
  const pairs = $("#pairs-wanted").valueAsNumber;
  $("#pairs-shown").value = pairs;
  const call = (signal) => server.summarize(article, pairs, signal);
  const digest = await work("Reading the article…", call);
  if (!digest) return;
  draft ??= new Draft(digest);
  draft.renew(digest);
  showDraft(draft);
  $("#export").disabled = false;
  say(draft.digest.pairs.length ? "Done. Choose a pair to light its answer." : "Done, with no pairs.");
}

function begin(chosen) {
  if (!$("#pairs-wanted").reportValidity()) return;
  if (chosen.text !== article?.text) {
    if (draft && !draft.isExported && !confirm("Your corrections have not been exported. Discard them?")) return;
    draft = null;
  }
  article = chosen;
  $("#text").value = $("#text").defaultValue = article.text;
  $("#title").value = article.title ?? "";
  showView(true);
  if (draft) showDraft(draft);
  else showWaiting(article);
  summarize();
}

async function open(files) {
  if (files.length > 1) return complain(new Error("Drop one file at a time."));
  const [file] = files;
  if (!draft) showView(false);
  const contents = await work(`Opening ${file.name}…`, (signal) => server.readFile(file, signal));
  if (!contents) return;
  const { articles, notes } = contents;
  const listing = $("#file-contents");
  listing.hidden = articles.length === 1 && !notes.length;
  if (listing.hidden) return begin(articles[0]);
  listing.querySelector("h2").textContent = `Choose an article of ${file.name}`;
  listing.querySelector("ul").replaceChildren(...articles.map(choiceFor));
  showNotes(listing, notes);
  showView(false);
  listing.querySelector("button").focus();
}

function choiceFor(listed) {
  const choice = $("#examples li").cloneNode(true);
  const button = choice.querySelector("button");
  delete button.dataset.article;
  button.querySelector("b").textContent = listed.title ?? listed.id;
  button.querySelector("span").textContent = listed.text.slice(0, 200);
  button.addEventListener("click", () => begin(listed));
  return choice;
}

async function download({ format, suffix }) {
  $("#formats").hidePopover();
  if (!finishEditing()) return;
  const { attention, ...digest } = draft.digest;
  const file = await server.exportDigest(format === "html" ? { ...digest, attention } : digest, format);
  const name = (digest.headline ?? "").toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 8).join("-") ?? "digest";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `${name}.${suffix}`;
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href); // Safari reads it a little later
  draft.isExported = true;
  say(`Exported ${link.download}.`);
}

$("#composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const { value, defaultValue } = $("#text");
  if (!value.trim()) return complain(new Error("Paste an article first, or take an example."));
  // A text area changes line ends, which would make a file's article look like a new one.
  const isUnchanged = article && value === defaultValue.replace(/\r\n?/g, "\n");
  begin({ ...(isUnchanged ? article : { text: value }), title: $("#title").value.trim() || null });
});

$("#text").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) $("#composer").requestSubmit();
});

for (const button of document.querySelectorAll("#examples button")) {
  button.addEventListener("click", () => begin(JSON.parse(button.dataset.article)));
}

$("#open").addEventListener("click", () => $("#file").click());
$("#file").addEventListener("change", ({ target }) => {
  if (target.files.length) open([...target.files]);
  target.value = ""; // or choosing the same file again would do nothing
});

for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop" && finishEditing()) open([...event.dataTransfer.files]);
  });
}

$("#recount").addEventListener("submit", (event) => event.preventDefault());
$("#pairs-shown").addEventListener("change", ({ target }) => {
  if (!target.reportValidity() || !finishEditing()) return;
  $("#pairs-wanted").value = target.value;
  summarize();
});

$("#back").addEventListener("click", () => {
  if (!finishEditing()) return;
  stopWork();
  showView(false);
});

for (const button of document.querySelectorAll("#formats button")) {
  button.addEventListener("click", () => download(button.dataset).catch(complain));
}

addEventListener("beforeunload", (event) => draft && !draft.isExported && event.preventDefault());

if ($("#change-key")) {
  const check = () => server.checkKey().catch(complain);
  $("#change-key").addEventListener("click", async () => {
    say("");
    if (await server.askForKey()) check();
  });
  check();
}
