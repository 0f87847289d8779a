# For `ray up`: a head and 1 to 8 GPU workers. docs/deployment.md says what to fill in.
cluster_name: qa-ray
auth_mode: token
max_workers: 8
idle_timeout_minutes: 10

# Ray makes this cluster a security group that lets in its own nodes, and SSH from anywhere.
provider:
  type: aws
  region: us-west-2
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

docker:
  image: qa-ray:gpu
  container_name: qa-ray
  run_options: ["--ulimit nofile=65536:65536"]
  worker_run_options: ["--gpus all"]

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}
    node_config:
      InstanceType: m6i.xlarge
      ImageId: &machine-image ami-FILL-IN
      BlockDeviceMappings: &disk
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 200, VolumeType: gp3}
  gpu:
    min_workers: 1 # a job that sees no GPU as it starts runs on CPUs
    max_workers: 8
    resources: {}
    node_config:
      InstanceType: g6.2xlarge
      ImageId: *machine-image
      BlockDeviceMappings: *disk

file_mounts:
  ~/.qa-ray-api-key: ~/.qa-ray-api-key

initialization_commands: [] # `docker login` goes here, if your registry needs it
# Left out, these two would install packages at every start.
setup_commands: []
head_setup_commands: []

head_start_ray_commands:
  - ray stop
  - >-
    QA_RAY_API_KEY="$(cat ~/.qa-ray-api-key)"
    ray start --head --port=6379 --dashboard-host=127.0.0.1 --metrics-export-port=8080
    --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml

worker_start_ray_commands:
  - ray stop
  - >-
    QA_RAY_API_KEY="$(cat ~/.qa-ray-api-key)"
    ray start --address="$RAY_HEAD_IP:6379" --metrics-export-port=8080
