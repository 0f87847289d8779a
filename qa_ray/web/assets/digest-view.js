// An article as a heat map, beside pairs that light their answers in it. The page and the report both use this.
// A span is {start, end} in code points, as in a digest. JavaScript's strings count an emoji as two.

const FAINTEST_HEAT = 0.08;

export const codePoints = (text) => Array.from(text).length;

export class DigestView {
  #root;
  #article;
  #characters = [];
  #attention = [];
  #peak = 0;

  constructor(root) {
    this.#root = root;
    this.#article = root.querySelector(".article-text");
    root.addEventListener("click", ({ target }) => {
      const card = target.closest(".pair");
      if (card && !target.closest("button:not(.question)")) this.choose(card);
    });
    root.addEventListener("keydown", (event) => this.#step(event));
  }

  /** `attention` holds [start, end, weight] for each word, in order. */
  show(text, attention = []) {
    this.#characters = Array.from(text);
    this.#attention = attention;
    this.#peak = attention.reduce((peak, [, , weight]) => Math.max(peak, weight), 0);
    this.#root.querySelector(".legend").hidden = !this.#peak;
    this.light(null);
  }

  choose(card) {
    this.light({ start: Number(card.dataset.start), end: Number(card.dataset.end) });
    card.querySelector(".question").setAttribute("aria-pressed", "true");
  }

  light(span) {
    this.#root.querySelector('.question[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
    const { length } = this.#characters;
    if (!span) return this.#article.replaceChildren(this.#painted(0, length));
    const mark = document.createElement("mark");
    mark.append(this.#painted(span.start, span.end));
    this.#article.replaceChildren(this.#painted(0, span.start), mark, this.#painted(span.end, length));
    this.#reveal(mark);
  }

  textOf({ start, end }) {
    return this.#characters.slice(start, end).join("");
  }

  /** The span that is selected within the article, without white space at its ends, or null. */
  selection() {
    const selection = getSelection();
    if (!selection.rangeCount) return null;
    const range = selection.getRangeAt(0);
    let start = this.#offsetOf(range.startContainer, range.startOffset);
    let end = this.#offsetOf(range.endContainer, range.endOffset);
    while (start < end && !this.#characters[start].trim()) start += 1;
    while (start < end && !this.#characters[end - 1].trim()) end -= 1;
    return start < end ? { start, end } : null;
  }

  #offsetOf(node, offset) {
    const before = new Range();
    before.selectNodeContents(this.#article);
    const side = before.comparePoint(node, offset);
    if (side) return side < 0 ? 0 : this.#characters.length; // a drag may end outside the article
    before.setEnd(node, offset);
    return codePoints(before.toString());
  }

  #painted(from, to) {
    const fragment = new DocumentFragment();
    let position = from;
    for (const [wordStart, wordEnd, weight] of this.#attention) {
      const [start, end, heat] = [Math.max(wordStart, position), Math.min(wordEnd, to), weight / this.#peak];
      if (start < end && heat >= FAINTEST_HEAT) {
        const word = document.createElement("span");
        word.className = "heat";
        word.style.setProperty("--heat", heat.toFixed(2));
        word.textContent = this.textOf({ start, end });
        fragment.append(this.textOf({ start: position, end: start }), word);
        position = end;
      }
    }
    fragment.append(this.textOf({ start: position, end: to }));
    return fragment;
  }

  /** Scrolls the article, and the page only if that is not enough, so that the pair stays under the reader's finger. */
  #reveal(mark) {
    const [pane, lit] = [this.#article.getBoundingClientRect(), mark.getBoundingClientRect()];
    const [top, bottom] = [Math.max(pane.top, 0), Math.min(pane.bottom, innerHeight)];
    if (lit.top < top || lit.bottom > bottom) this.#article.scrollBy(0, lit.top - top - (bottom - top) / 3);
    mark.scrollIntoView({ block: "nearest" });
  }

  #step(event) {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction || !event.target.matches(".question")) return;
    const questions = [...this.#root.querySelectorAll(".question")];
    const next = questions[questions.indexOf(event.target) + direction];
    event.preventDefault();
    next?.focus();
    next?.click();
  }
}
