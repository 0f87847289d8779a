# The HTTP service on 1 to 8 CPU workers. See docs/deployment.md.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: qa-ray
spec:
  serveConfigV2: | # serve_configs/cpu.yaml
    http_options:
      host: 0.0.0.0
      port: 8000
    logging_config:
      enable_access_log: false
    applications:
      - name: qa-ray
        import_path: qa_ray.distributed.graph:application
        args:
          preset: default
          threads: 2
          queue: 64
        deployments:
          - name: ingress
            ray_actor_options: {num_cpus: 1}
            autoscaling_config: {min_replicas: 2, max_replicas: 8, target_ongoing_requests: 32}
          - name: attention
            ray_actor_options: {num_cpus: 2}
            autoscaling_config: {min_replicas: 1, max_replicas: 4, target_ongoing_requests: 4}
          - name: question
            ray_actor_options: {num_cpus: 2}
            autoscaling_config: {min_replicas: 1, max_replicas: 16, target_ongoing_requests: 4}
          - name: summarizer
            ray_actor_options: {num_cpus: 2}
            autoscaling_config: {min_replicas: 1, max_replicas: 4, target_ongoing_requests: 4}
  rayClusterConfig:
    rayVersion: 2.61.0
    authOptions:
      mode: token
    enableInTreeAutoscaling: true
    autoscalerOptions:
      version: v2
    headGroupSpec:
      serviceType: ClusterIP
      rayStartParams:
        num-cpus: "0"
      template:
        spec:
          securityContext: &non-root
            runAsNonRoot: true
          containers:
            - name: head
              image: &image qa-ray:cpu
              env: &api-key
                - name: QA_RAY_API_KEY
                  valueFrom:
                    secretKeyRef: {name: qa-ray, key: api-key}
              resources:
                limits: {cpu: "2", memory: 8Gi}
    workerGroupSpecs:
      - groupName: cpu
        replicas: 1
        minReplicas: 1
        maxReplicas: 8
        rayStartParams: {}
        template:
          spec:
            securityContext: *non-root
            containers:
              - name: worker
                image: *image
                env: *api-key
                resources:
                  limits: {cpu: "8", memory: 16Gi}
