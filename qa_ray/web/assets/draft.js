// A digest with an editor's corrections. They are kept apart from it, so that they outlast asking for more pairs.

const overlap = (one, other) => one.start < other.end && other.start < one.end;

export class Draft {
  isExported = true;
  #digest;
  #headline = null;
  #corrections = []; // {original, pair}: an added pair has no original, and a deleted one no pair

  constructor(digest) {
    this.#digest = digest;
  }

  /** Takes another digest of the same article. */
  renew(digest) {
    this.#digest = digest;
  }

  get digest() {
    const headline = this.#headline === null ? this.#digest.headline : this.#headline || null;
    return { ...this.#digest, headline, pairs: this.#pairs() };
  }

  setHeadline(headline) {
    this.#headline = headline;
    this.isExported = false;
  }

  /** Adds `after` if there is no `before`, and deletes `before` if there is no `after`. Returns a way to undo it. */
  correct(before, after) {
    const previous = this.#corrections;
    const earlier = before && previous.find(({ pair }) => pair === before);
    this.#corrections = earlier
      ? previous.map((correction) => (correction === earlier ? { ...earlier, pair: after } : correction))
      : [...previous, { original: before, pair: after }];
    this.isExported = false;
    return () => {
      this.#corrections = previous;
      this.isExported = false;
    };
  }

  /** A corrected pair stands in the place of its original. Those without a place come last. */
  #pairs() {
    const placed = this.#digest.pairs.flatMap((written) => {
      const own = this.#corrections.filter(({ original }) => original && overlap(original, written));
      return own.length ? own.map(({ pair }) => pair) : [written];
    });
    return [...new Set([...placed, ...this.#corrections.map(({ pair }) => pair)])].filter(Boolean);
  }
}
