"""The work that the fastest peer, lmqg, does for an article: python benchmarks/peer.py ARTICLES.jsonl

A stand-in, not lmqg's own weights. Its quickest set-up writes all of a passage's pairs in one t5-small
pass, in fp32 with four beams. Five pairs are taken to be 110 tokens. It checks no answer, and writes no
label or headline. Prints the seconds an article, at the best batch size.
"""

import math
import sys
import time

import numpy as np
import torch
import transformers

from qa_ray.formats.articles import read_articles

MODEL = "google-t5/t5-small"
PASSAGE_TOKENS = 512
OUTPUT_TOKENS = 110


def main(path: str) -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    articles = [tokenizer(article.text, verbose=False).input_ids for article in read_articles([path])]
    passages = [part for ids in articles for part in np.array_split(ids, math.ceil(len(ids) / PASSAGE_TOKENS))]
    passages.sort(key=len)

    def seconds(todo: list[np.ndarray], size: int) -> float:
        began = time.perf_counter()
        for first in range(0, len(todo), size):
            batch = tokenizer.pad(
                {"input_ids": [ids.tolist() for ids in todo[first : first + size]]}, return_tensors="pt"
            )
            with torch.inference_mode():
                model.generate(**batch, num_beams=4, min_new_tokens=OUTPUT_TOKENS, max_new_tokens=OUTPUT_TOKENS)
        return time.perf_counter() - began

    seconds(passages[:1], 1)  # warm up
    print(min(seconds(passages, size) for size in (1, 4, 16)) / len(articles))


if __name__ == "__main__":
    main(sys.argv[1])
