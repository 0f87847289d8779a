"""qa-ray download"""

from qa_ray.cli.common import ModelsFolder, Preset, say


def download(preset: Preset = "default", models: ModelsFolder = None) -> None:
    """Fetch and prepare the models, for later use offline."""
    from qa_ray.backends.cache import cache_folder
    from qa_ray.backends.models import Models, ModelSettings

    Models(ModelSettings(preset, models)).prepare()
    say(f"The models are ready in {cache_folder()}")
