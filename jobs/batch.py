"""`qa-ray batch` as a Ray job: ray job submit --working-dir . -- python jobs/batch.py INPUT ..."""

import sys

from qa_ray.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "batch")
    main()
