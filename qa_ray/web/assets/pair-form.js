// The form for one pair. Its answer is always a span of the article, whether selected there or typed.

import { codePoints } from "./digest-view.js";

export class PairForm {
  element = document.querySelector("#pair-form").content.firstElementChild.cloneNode(true);
  #fields = this.element.querySelector("form").elements;
  #view;
  #text;
  #mentions = []; // every span that reads as the answer does
  #span = null;
  #opening; // what the form held at first

  /** `pair` is null for a new one. `done` gets the pair as saved, or null. */
  constructor(view, text, pair, done) {
    [this.#view, this.#text] = [view, text];
    const { question, label, answer, next, cancel } = this.#fields;
    [question.value, label.value] = [pair?.question ?? "", pair?.label ?? ""];
    answer.addEventListener("input", () => this.#followTyping());
    next.addEventListener("click", () => this.#light(this.#mentions[this.#place() + 1] ?? this.#mentions[0]));
    cancel.addEventListener("click", () => done(null));
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && done(null));
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      done(this.#saved(pair));
    });
    if (pair) this.setAnswer(pair);
    this.#opening = this.#contents();
  }

  /** Saves what was changed, as the Save button would, and otherwise just closes. */
  finish() {
    if (this.#contents() === this.#opening) this.#fields.cancel.click();
    else this.#fields.question.form.requestSubmit();
  }

  focus() {
    this.#fields.question.focus();
  }

  setAnswer({ start, end }) {
    this.#fields.answer.value = this.#view.textOf({ start, end }).replace(/\s+/g, " ");
    this.#mentions = mentions(this.#text, this.#fields.answer.value);
    this.#light({ start, end });
  }

  #contents() {
    return JSON.stringify([...new FormData(this.#fields.question.form), this.#span]);
  }

  #followTyping() {
    const distance = ({ start }) => Math.abs(start - (this.#span?.start ?? 0));
    this.#mentions = mentions(this.#text, this.#fields.answer.value);
    this.#light(this.#mentions.toSorted((one, other) => distance(one) - distance(other))[0]);
  }

  #light(span) {
    const { answer, next } = this.#fields;
    this.#span = span ?? this.#span; // a slip in typing does not lose the place
    this.#view.light(span);
    answer.setCustomValidity(span ? "" : "The article does not have these words. Copy them, or select them there.");
    next.hidden = this.#mentions.length < 2;
    next.textContent = `Mention ${this.#place() + 1} of ${this.#mentions.length}: go to the next`;
  }

  #place() {
    return this.#mentions.findLastIndex(({ start }) => start <= this.#span.start);
  }

  #saved(before) {
    const { start, end } = this.#span;
    const isSameAnswer = before?.start === start && before?.end === end;
    return {
      question: this.#fields.question.value.trim(),
      label: this.#fields.label.value.trim(),
      answer: this.#view.textOf({ start, end }),
      start,
      end,
      snippet: isSameAnswer ? before.snippet : "", // the server finds the sentence when it exports
      score: 1,
      queries: [],
    };
  }
}

/** Any white space matches any other, and letter case does not matter. */
function mentions(text, typed) {
  const words = typed.match(/\S+/g)?.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  let [unit, start] = [0, 0];
  return [...(words ? text.matchAll(new RegExp(words.join("\\s+"), "giu")) : [])].map((match) => {
    start += codePoints(text.slice(unit, match.index));
    unit = match.index;
    return { start, end: start + codePoints(match[0]) };
  });
}
