"""The pretrained models that adapters sit on, from the Hugging Face hub or a folder."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from qa_ray.errors import ModelError
from qa_ray.files import file_hash

_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"]
# Seconds. Some mirrors have users set a timeout of years, which overflows in the hub's HTTP client.
_LONGEST_WAIT = 86_400


class Base(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str  # on the hub, or a folder
    revision: str | None = None  # the hub's commit, or the SHA-256 of the folder's weights

    def fetch(self) -> tuple[Base, Path]:
        """This model, pinned to the revision that was found, and the folder that holds it."""
        folder = Path(self.name)
        if not folder.is_dir():
            folder = self._download()
            return Base(name=self.name, revision=folder.name), folder
        revision = file_hash(folder / "model.safetensors")
        if self.revision not in (None, revision):
            raise ModelError(f"The base model in {folder} is not the one that the adapter was trained on.")
        return Base(name=str(folder.resolve()), revision=revision), folder

    def _download(self) -> Path:
        from huggingface_hub import constants, snapshot_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

        disable_progress_bars()  # it draws one even for files that it has
        constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
        try:
            return Path(snapshot_download(self.name, revision=self.revision, allow_patterns=_FILES))
        except Exception as error:  # the hub's, its HTTP client's and the disk's share no base class
            raise ModelError(
                f"Could not download {self.name} from huggingface.co ({type(error).__name__}). Connect to the "
                "network and run `qa-ray download` once, or run it on another machine and copy its cache "
                "folder to the one named by QA_RAY_CACHE."
            ) from error
