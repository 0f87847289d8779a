# One batch run on 1 to 8 GPUs, in a cluster that ends with it. See docs/deployment.md.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: qa-ray-batch
spec:
  entrypoint: python jobs/batch.py s3://YOUR_BUCKET/articles --output s3://YOUR_BUCKET/digests --workers 8
  backoffLimit: 0 # one bad row fails the job, and would fail it again on a new cluster
  shutdownAfterJobFinishes: true
  rayClusterSpec:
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
              image: &image qa-ray:gpu
              envFrom: # only the driver, which runs here, opens the bucket
                - secretRef: {name: qa-ray-storage, optional: true}
              resources:
                limits: {cpu: "2", memory: 8Gi}
    workerGroupSpecs:
      - groupName: gpu
        replicas: 1
        minReplicas: 1 # a job that sees no GPU as it starts runs on CPUs
        maxReplicas: 8
        rayStartParams: {}
        template:
          spec:
            securityContext: *non-root
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: worker
                image: *image
                resources:
                  limits: {cpu: "6", memory: 16Gi, nvidia.com/gpu: "1"}
