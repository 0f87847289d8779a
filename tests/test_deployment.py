"""The files in cluster/ and serve_configs/, against their makers' schemas. Nothing is launched."""

import json
import os
import re
from importlib.resources import files
from pathlib import Path

import jsonschema
import pydantic
import pytest
import yaml
from ray.serve.config import AutoscalingConfig
from ray.serve.schema import ServeDeploySchema
from support import ROOT

from qa_ray.distributed.access import API_KEY, is_loopback
from qa_ray.summarize.pipeline import STEPS


def read(path):
    return yaml.safe_load((ROOT / path).read_text(encoding="utf-8"))


def misspelt(document, field):
    return json.loads(json.dumps(document).replace(f'"{field}":', f'"{field}x":'))


DOCKERFILE = (ROOT / "cluster/Dockerfile").read_text(encoding="utf-8")
LAUNCHER, JOB, SERVICE = (read(f"cluster/{name}.yaml") for name in ("aws", "ray-job", "ray-service"))
CLUSTERS = {"job": JOB["spec"]["rayClusterSpec"], "service": SERVICE["spec"]["rayClusterConfig"]}
SERVE = {path.stem: read(path) for path in sorted(ROOT.glob("serve_configs/*.yaml"))}
SERVE["service"] = yaml.safe_load(SERVICE["spec"]["serveConfigV2"])


def validate_serve(config):
    """Ray itself ignores most unknown fields."""
    (application,) = ServeDeploySchema.model_validate(config, extra="forbid").applications
    for deployment in config["applications"][0]["deployments"]:
        AutoscalingConfig.model_validate(deployment.get("autoscaling_config", {}), extra="forbid")
    return application


@pytest.mark.parametrize("name", SERVE)
def test_serve_configs_deploy_the_graph(name):
    application = validate_serve(SERVE[name])
    assert application.import_path == "qa_ray.distributed.graph:application"
    assert set(application.args) <= {"preset", "models", "threads", "queue"}
    assert [deployment.name for deployment in application.deployments] == ["ingress", *STEPS]
    for deployment in application.deployments:  # the code sets the queues' bounds and the time to drain
        assert deployment.model_fields_set <= {"name", "num_replicas", "autoscaling_config", "ray_actor_options"}
    assert is_loopback(SERVE[name]["http_options"]["host"]) == (name == "local")


@pytest.mark.parametrize("field", ["host", "enable_access_log", "args", "num_gpus", "target_ongoing_requests"])
def test_a_misspelt_serve_field_is_refused(field):
    with pytest.raises(pydantic.ValidationError, match=f"{field}x"):
        validate_serve(misspelt(SERVE["gpu"], field))


@pytest.mark.parametrize("name", ["cpu", "gpu"])
def test_autoscaling_configs_reserve_what_they_use(name):
    (application,) = SERVE[name]["applications"]
    ingress, *stages = application["deployments"]
    assert SERVE[name]["logging_config"]["enable_access_log"] is False
    assert ingress["autoscaling_config"]["target_ongoing_requests"] < application["args"]["queue"]
    for stage in stages:
        assert 1 <= stage["autoscaling_config"]["min_replicas"] < stage["autoscaling_config"]["max_replicas"]
        assert stage["ray_actor_options"]["num_cpus"] == application["args"]["threads"]
        assert ("num_gpus" in stage["ray_actor_options"]) == (name == "gpu")


def test_the_service_holds_the_cpu_config():
    assert SERVE["service"] == SERVE["cpu"]


def validate_launcher(config):
    jsonschema.validate(config, json.loads((files("ray") / "autoscaler/ray-schema.json").read_bytes()))


def test_the_launcher_file_fits_rays_schema():
    validate_launcher(LAUNCHER)
    for field in ("auth_mode", "worker_run_options", "min_workers"):
        with pytest.raises(jsonschema.ValidationError, match=f"{field}x"):
            validate_launcher(misspelt(LAUNCHER, field))


def test_the_launched_cluster_is_private():
    head, worker = (LAUNCHER[f"{node}_start_ray_commands"][-1] for node in ("head", "worker"))
    assert LAUNCHER["auth_mode"] == "token"
    assert "security_group" not in LAUNCHER["provider"]  # whose rules would add to Ray's own
    assert {"--dashboard-host=127.0.0.1", "--disable-usage-stats"} <= set(head.split())
    (key_file,) = LAUNCHER["file_mounts"]
    for command in (head, worker):  # the launcher logs these
        assert command.startswith(f'{API_KEY}="$(cat {key_file})" ray start ')


def test_the_launched_cluster_keeps_a_gpu_and_spares_its_head():
    nodes = LAUNCHER["available_node_types"]
    assert nodes["head"]["resources"] == {"CPU": 0}
    assert 1 <= nodes["gpu"]["min_workers"] < nodes["gpu"]["max_workers"] <= LAUNCHER["max_workers"]


def closed(schema):
    """A CRD's schema, made to refuse the unknown fields that Kubernetes would drop."""
    schema = schema | {key: closed(schema[key]) for key in ("items", "additionalProperties") if key in schema}
    if "properties" in schema:
        properties = {name: closed(part) for name, part in schema["properties"].items()}
        return schema | {"properties": properties, "additionalProperties": False}
    return schema


def test_a_closed_schema_refuses_unknown_fields_at_any_depth():
    schema = closed({"properties": {"pods": {"items": {"properties": {"image": {}, "labels": {"type": "object"}}}}}})
    document = {"pods": [{"image": "qa-ray", "labels": {"any": "name"}}]}
    jsonschema.validate(document, schema)
    for field in ("pods", "image"):
        with pytest.raises(jsonschema.ValidationError, match=f"{field}x"):
            jsonschema.validate(misspelt(document, field), schema)


@pytest.mark.parametrize("manifest", [JOB, SERVICE], ids=["job", "service"])
def test_manifests_fit_kuberays_schemas(manifest):
    if not (folder := os.environ.get("KUBERAY_CRDS")):
        pytest.skip("Set KUBERAY_CRDS to ray-operator/config/crd/bases in a checkout of KubeRay.")
    definition = Path(folder, f"ray.io_{manifest['kind'].lower()}s.yaml").read_bytes()
    spec = yaml.load(definition, getattr(yaml, "CSafeLoader", yaml.SafeLoader))["spec"]
    schemas = {f"{spec['group']}/{each['name']}": each["schema"]["openAPIV3Schema"] for each in spec["versions"]}
    validator = jsonschema.Draft4Validator(closed(schemas[manifest["apiVersion"]]))
    validator.validate(manifest)
    for field in ("authOptions", "runAsNonRoot"):
        assert not validator.is_valid(misspelt(manifest, field))


def pods(cluster):
    return [group["template"]["spec"] for group in (cluster["headGroupSpec"], *cluster["workerGroupSpecs"])]


@pytest.mark.parametrize("name", CLUSTERS)
def test_kuberay_clusters_are_private(name):
    cluster = CLUSTERS[name]
    assert cluster["authOptions"] == {"mode": "token"}
    assert f"ARG RAY_VERSION={cluster['rayVersion']}\n" in DOCKERFILE
    assert cluster["headGroupSpec"]["serviceType"] == "ClusterIP"
    assert not re.search("enableIngress|headService|hostNetwork|hostPort|RAY_AUTH|RAY_USAGE", json.dumps(cluster))
    assert all(pod["securityContext"]["runAsNonRoot"] for pod in pods(cluster))


@pytest.mark.parametrize("name", CLUSTERS)
def test_kuberay_clusters_keep_a_worker_and_spare_their_head(name):
    (workers,) = CLUSTERS[name]["workerGroupSpecs"]
    assert CLUSTERS[name]["enableInTreeAutoscaling"]
    assert CLUSTERS[name]["headGroupSpec"]["rayStartParams"]["num-cpus"] == "0"
    assert 1 <= workers["minReplicas"] <= workers["replicas"] < workers["maxReplicas"]


def test_every_service_pod_takes_the_key_from_a_secret():
    for pod in pods(CLUSTERS["service"]):
        (key,) = (variable for variable in pod["containers"][0]["env"] if variable["name"] == API_KEY)
        assert "secretKeyRef" in key["valueFrom"]


def test_the_job_asks_for_every_gpu_and_is_not_retried():
    (workers,) = CLUSTERS["job"]["workerGroupSpecs"]
    assert workers["template"]["spec"]["containers"][0]["resources"]["limits"]["nvidia.com/gpu"] == "1"
    assert JOB["spec"]["entrypoint"].endswith(f" --workers {workers['maxReplicas']}")
    assert JOB["spec"]["backoffLimit"] == 0


def test_the_image_is_private_and_takes_only_named_files():
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.MULTILINE) == ["1000"]
    settings = {"RAY_AUTH_MODE=token", "RAY_USAGE_STATS_ENABLED=0", "RAY_USAGE_STATS_REPORT_URL=disabled"}
    assert settings <= set(DOCKERFILE.split())
    first, *rules = re.findall(r"^[^#\n].*", (ROOT / ".dockerignore").read_text(encoding="utf-8"), re.MULTILINE)
    assert first == "*"
    assert all(any(ROOT.glob(rule[1:])) for rule in rules if rule.startswith("!"))
