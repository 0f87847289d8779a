#!/usr/bin/env bash
# A one-machine Ray for `serve deploy` and `ray job submit`, until Ctrl-C. Arguments go to `ray start`.
# The agent that runs jobs takes any free port, since another Ray on this machine would hold its usual one.
exec qa-ray local ray start --head --block --node-ip-address 127.0.0.1 --dashboard-host 127.0.0.1 \
  --dashboard-agent-listen-port 0 "$@"
