# One image for heads and workers. docs/deployment.md shows how to build it.
FROM python:3.14-slim

# KubeRay's probes run wget. The launcher's head sets workers up over ssh and rsync. pycld2 is built with g++.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ openssh-client rsync wget \
    && rm -rf /var/lib/apt/lists/*

ARG EXTRA=cpu
ARG RAY_VERSION=2.61.0
# Not in a virtual environment, which login shells would drop from PATH. boto3 is for the launcher's autoscaler.
RUN --mount=type=bind,target=/src \
    case "$EXTRA" in \
        cpu) pip install --no-cache-dir --no-deps torch --index-url https://download.pytorch.org/whl/cpu ;; \
        gpu) ;; \
        *) echo "EXTRA must be cpu or gpu." >&2; exit 1 ;; \
    esac \
    && pip install --no-cache-dir "/src[$EXTRA]" "ray==$RAY_VERSION" boto3

# The launcher mounts the token with its owner on the host, who is user 1000.
RUN useradd --create-home --uid 1000 --shell /bin/bash ray
USER 1000
WORKDIR /home/ray
ENV HOME=/home/ray \
    HF_HUB_DISABLE_TELEMETRY=1 \
    RAY_AUTH_MODE=token \
    RAY_SERVE_SHUTDOWN_TIER_TIMEOUT_S=120 \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=disabled

RUN mkdir .ray && qa-ray download
COPY jobs jobs
