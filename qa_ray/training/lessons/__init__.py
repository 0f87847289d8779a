"""One lesson for each network."""

from qa_ray.training.examples import Lesson
from qa_ray.training.lessons.embedder import EmbedderLesson
from qa_ray.training.lessons.proposer import ProposerLesson
from qa_ray.training.lessons.reader import ReaderLesson
from qa_ray.training.lessons.writer import WriterLesson

LESSONS: dict[str, type[Lesson]] = {
    "query-embedder": EmbedderLesson,
    "span-proposer": ProposerLesson,
    "span-reader": ReaderLesson,
    "writer": WriterLesson,
}
