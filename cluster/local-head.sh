#!/usr/bin/env bash
# A one-machine Ray for `serve deploy` and `ray job submit`, until Ctrl-C. Arguments go to `ray start`.
exec qa-ray local ray start --head --block --node-ip-address 127.0.0.1 --dashboard-host 127.0.0.1 "$@"
