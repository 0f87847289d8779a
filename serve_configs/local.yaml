# One replica of each stage, on loopback. docs/http.md shows how to deploy and scale it.
http_options:
  host: 127.0.0.1
  port: 8000

logging_config:
  enable_access_log: false

applications:
  - name: qa-ray
    import_path: qa_ray.distributed.graph:application
    args:
      preset: default
    deployments:
      - name: ingress
        num_replicas: 1
      - name: attention
        num_replicas: 1
      - name: question # about two thirds of the work
        num_replicas: 1
      - name: summarizer
        num_replicas: 1
