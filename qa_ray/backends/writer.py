"""Questions, labels and headlines, from one T5."""

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Encoding

from qa_ray.backends.runtime import Translator
from qa_ray.backends.tokens import load_tokenizer
from qa_ray.protocols import Draft, Prompt
from qa_ray.text import plain

_LONGEST_INPUT = 256
LONGEST_OUTPUT = 40
_INSTRUCTIONS = {"questions": "question", "labels": "label", "headlines": "headline"}


def render(prompt: Prompt, faithful: bool = True) -> str:
    """The model's input. `plain` removes brackets from users' text, so the only ones are ours.

    Training examples whose target uses words that the prompt lacks are marked as loose. The model
    learns language from them, and learns to invent only when told to, which it never is in use.
    """
    instruction = _INSTRUCTIONS[prompt.task] if faithful else f"loose {_INSTRUCTIONS[prompt.task]}"
    if prompt.answer is None:
        return f"{instruction}: {plain(prompt.text)}"
    start, end, _ = prompt.answer
    before, answer, after = map(plain, (prompt.text[:start], prompt.text[start:end], prompt.text[end:]))
    story = f" [story] {plain(prompt.story)}" if prompt.story else ""
    return f"{instruction}: {answer} [text] {before} [ {answer} ] {after}{story}"


class WriterInputs:
    """Prompts and targets as token ids, in training and in use."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = load_tokenizer(folder)
        self._tokenizer.enable_truncation(_LONGEST_INPUT)

    def source(self, prompt: Prompt, faithful: bool = True) -> Encoding:
        return self._tokenizer.encode(render(prompt, faithful))

    def target(self, text: str) -> list[int]:
        return self._tokenizer.encode(plain(text)).ids

    def text(self, tokens: list[str]) -> str:
        return self._tokenizer.decode([self._tokenizer.token_to_id(token) or 0 for token in tokens]).strip()


class Writer:
    def __init__(self, folder: Path, threads: int) -> None:
        self._inputs = WriterInputs(folder)
        self._translator = Translator(folder, threads)

    def generate(self, prompts: Sequence[Prompt], drafts: int) -> list[list[Draft]]:
        sources = [self._inputs.source(prompt).tokens for prompt in prompts]
        return [
            [
                Draft(self._inputs.text(tokens), score)
                for tokens, score in found
                if len(tokens) < LONGEST_OUTPUT  # the rest were cut short
            ]
            for found in self._translator.run(sources, [prompt.group for prompt in prompts], drafts, LONGEST_OUTPUT)
        ]
