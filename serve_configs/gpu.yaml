# Autoscales from 1 to 6 GPUs, which the stages share. See docs/deployment.md.
http_options:
  host: 0.0.0.0 # so every node needs QA_RAY_API_KEY
  port: 8000

logging_config:
  enable_access_log: false

applications:
  - name: qa-ray
    import_path: qa_ray.distributed.graph:application
    args:
      preset: default
      threads: 2 # keep equal to each stage's num_cpus
      queue: 64
    deployments:
      - name: ingress # grows when half of its queue is in use
        ray_actor_options: {num_cpus: 1}
        autoscaling_config: {min_replicas: 2, max_replicas: 8, target_ongoing_requests: 32}
      - name: attention
        ray_actor_options: {num_cpus: 2, num_gpus: 0.25}
        autoscaling_config: {min_replicas: 1, max_replicas: 4, target_ongoing_requests: 16}
      - name: question # about two thirds of the work
        ray_actor_options: {num_cpus: 2, num_gpus: 0.5}
        autoscaling_config: {min_replicas: 1, max_replicas: 8, target_ongoing_requests: 16}
      - name: summarizer
        ray_actor_options: {num_cpus: 2, num_gpus: 0.25}
        autoscaling_config: {min_replicas: 1, max_replicas: 4, target_ongoing_requests: 16}
