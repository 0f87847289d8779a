// Shows a draft, and lets an editor correct its headline and pairs.

import { DigestView } from "./digest-view.js";
import { say, showNotes } from "./messages.js";
import { PairForm } from "./pair-form.js";

const MOST_PAIRS = Number(document.body.dataset.mostPairs);
const root = document.querySelector("#digest");
const [list, headline, addButton, hint] = [".pairs", "#headline", "#add", "#selection-hint"].map((name) =>
  root.querySelector(name),
);
const view = new DigestView(root);
let draft = null;
let form = null;

/** The article alone, while its digest is being written. */
export function showWaiting(article) {
  draft = null;
  showDigest({ ...article, headline: null, pairs: [], notes: [] });
}

export function showDraft(shown) {
  draft = shown;
  showDigest(draft.digest);
}

export function setBusy(isBusy) {
  root.ariaBusy = isBusy;
  for (const part of [list, headline, addButton]) part.inert = isBusy;
}

/** Saves the pair that is being edited, if any. False if it cannot be saved yet, which the form then says. */
export function finishEditing() {
  form?.finish();
  return !form;
}

function showDigest(digest) {
  root.querySelector(".source").textContent = [digest.title, digest.url ?? digest.id].filter(Boolean).join(" · ");
  headline.textContent = digest.headline;
  showNotes(root, digest.notes);
  view.show(digest.text, digest.attention);
  showPairs(digest.pairs);
}

function showPairs(pairs, chosen = null) {
  form = null;
  list.replaceChildren(...pairs.map(cardFor));
  showSelection();
  const card = list.children[pairs.indexOf(chosen)];
  if (!card) return view.light(null);
  view.choose(card);
  card.querySelector(".question").focus();
}

function cardFor(pair) {
  const card = document.querySelector("#pair-card").content.firstElementChild.cloneNode(true);
  const score = pair.score === 1 ? "edited" : `score ${pair.score.toFixed(2)}`;
  const { question, answer, snippet, label, start, end } = pair;
  for (const [name, text] of Object.entries({ question, answer, snippet, label, score })) {
    card.querySelector(`.${name}`).textContent = text;
  }
  Object.assign(card.dataset, { start, end });
  for (const [name, action] of Object.entries({ edit, delete: remove })) {
    const button = card.querySelector(`.${name}`);
    button.ariaLabel = `${button.textContent}: ${question}`;
    button.addEventListener("click", () => finishEditing() && action(pair));
  }
  return card;
}

/** `pair` is null for a new one. */
function edit(pair) {
  say("");
  form = new PairForm(view, draft.digest.text, pair, (saved) => {
    if (saved) draft.correct(pair, saved);
    showPairs(draft.digest.pairs, saved ?? pair);
    if (!saved && !pair) addButton.focus();
  });
  if (pair) list.children[draft.digest.pairs.indexOf(pair)].replaceWith(form.element);
  else list.append(form.element);
  form.focus();
  showSelection();
}

function remove(pair) {
  const place = draft.digest.pairs.indexOf(pair);
  const restore = draft.correct(pair, null);
  const { pairs } = draft.digest;
  showPairs(pairs, pairs[place] ?? pairs.at(-1));
  if (!pairs.length) addButton.focus();
  const undo = () => {
    restore();
    showPairs(draft.digest.pairs, pair);
    say("");
  };
  say("Pair deleted.", { undo });
}

function showSelection() {
  const span = view.selection();
  const advice = form ? "Select text to make it the answer." : "Select text to add a pair.";
  hint.textContent = span ? `“${view.textOf(span)}”` : advice;
  addButton.textContent = form ? "Use as the answer" : "Add a pair";
  addButton.classList.toggle("primary", Boolean(span));
  addButton.disabled = Boolean(form) && !span;
}

document.addEventListener("selectionchange", showSelection);

addButton.addEventListener("mousedown", (event) => event.preventDefault()); // which would drop the selection
addButton.addEventListener("click", () => {
  const span = view.selection();
  if (!form && draft.digest.pairs.length >= MOST_PAIRS) return say(`A digest holds at most ${MOST_PAIRS} pairs.`);
  if (!form) edit(null);
  if (span) form.setAnswer(span);
  form.focus();
});

headline.addEventListener("input", () => draft.setHeadline(headline.textContent.replace(/\s+/g, " ").trim()));
headline.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
