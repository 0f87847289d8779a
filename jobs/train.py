"""`qa-ray train` as a Ray job: ray job submit --working-dir . -- python jobs/train.py TASK --data PATH ..."""

import sys

from qa_ray.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "train")
    main()
