"""The manifests, against a real API server and its controllers.

There is no kubelet, so the test itself then runs the commands of the pods that they made.
"""

import base64
import contextlib
import json
import re
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from conftest import Alea
from network import Host, Network, eventually, require

Json = dict[str, Any]

# The two bytes are a HealthCheckResponse that says SERVING.
HEALTH_CHECK = """
import grpc, sys
check = grpc.insecure_channel(sys.argv[1]).unary_unary("/grpc.health.v1.Health/Check")
assert check(b"", timeout=10) == bytes([8, 1])
"""


@pytest.fixture
def network(tmp_path: Path) -> Iterator[Network]:
    require("etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "curl")
    with contextlib.closing(Network(tmp_path, ["control", "alea-learner", "worker"])) as network:
        yield network
    for log in sorted(tmp_path.glob("*.log")):
        print(log, *log.read_text().splitlines()[-10:], sep="\n")


def start_control_plane(host: Host) -> None:
    token = secrets.token_hex(16)
    (host.folder / "users.csv").write_text(f"{token},test,1,system:masters\n")
    host.run("openssl", "genrsa", "-out", "accounts.key", 2048)
    host.start(host.folder / "etcd.log", "etcd", "--data-dir=etcd")
    host.start(
        host.folder / "api.log",
        "kube-apiserver",
        "--etcd-servers=http://127.0.0.1:2379",
        "--bind-address=127.0.0.1",
        "--advertise-address=192.0.2.1",
        "--cert-dir=certificates",
        "--token-auth-file=users.csv",
        "--service-account-issuer=test",
        "--service-account-key-file=accounts.key",
        "--service-account-signing-key-file=accounts.key",
        "--service-cluster-ip-range=198.51.100.0/24",
    )
    cluster = {
        "server": "https://127.0.0.1:6443",
        "certificate-authority": "certificates/apiserver.crt",
    }
    settings = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (host.folder / "kubeconfig").write_text(json.dumps(settings))
    host.environment |= {"KUBECONFIG": "kubeconfig", "KUBECACHEDIR": "cache"}
    eventually(lambda: host.attempt("kubectl", "get", "--raw=/readyz").returncode == 0)
    host.start(
        host.folder / "controllers.log",
        "kube-controller-manager",
        "--kubeconfig=kubeconfig",
        "--leader-elect=false",
        "--secure-port=0",
        "--controllers=deployment,replicaset,job,serviceaccount",
    )


def objects(host: Host, *query: str) -> list[Json]:
    found: list[Json] = json.loads(host.run("kubectl", "get", *query, "--output=json"))["items"]
    return found


def run_pod(host: Host, pod: Json, secret: Json, program: str) -> subprocess.Popen[bytes]:
    """Runs the container's command, with a folder in place of each volume."""
    (container,) = pod["spec"]["containers"]
    volumes = {volume["name"]: volume for volume in pod["spec"]["volumes"]}
    arguments = container["args"]
    for mount in container["volumeMounts"]:
        folder = host.folder / host.name / mount["name"]
        folder.mkdir(parents=True)
        if source := volumes[mount["name"]].get("secret"):
            assert source["secretName"] == secret["metadata"]["name"]
            for name, data in secret["data"].items():
                (folder / name).write_bytes(base64.b64decode(data))
        arguments = [word.replace(f"={mount['mountPath']}/", f"={folder}/") for word in arguments]
    return host.start(host.folder / f"{host.name}.log", program, *arguments, "--threads=1")


def passes(prober: Host, target: Host, pod: Json, probe: str) -> bool:
    """Asks as a kubelet would: from outside the pod, and with no token."""
    (container,) = pod["spec"]["containers"]
    if health := container[probe].get("grpc"):
        address = f"{target.name}:{health['port']}"
        return prober.attempt(sys.executable, "-c", HEALTH_CHECK, address).returncode == 0
    page = container[probe]["httpGet"]
    port = next(p["containerPort"] for p in container["ports"] if p["name"] == page["port"])
    url = f"http://{target.name}:{port}{page['path']}"
    return prober.attempt("curl", "--fail", url).returncode == 0


def end_pod(host: Host, pod: Json, exit_code: int, evicted: bool = False) -> None:
    """Reports the end of its container, as a kubelet would."""
    (container,) = pod["spec"]["containers"]
    ended = {"name": container["name"], "state": {"terminated": {"exitCode": exit_code}}}
    status = {
        "phase": "Failed" if exit_code else "Succeeded",
        "containerStatuses": [ended],
        "conditions": [{"type": "DisruptionTarget", "status": "True"}] * evicted,
    }
    patch = ["--subresource=status", "--type=merge", f"--patch={json.dumps({'status': status})}"]
    host.run("kubectl", "patch", "pod", pod["metadata"]["name"], *patch)


def test_the_image_has_the_roots_that_tls_ca_system_trusts(root: Path) -> None:
    last_stage = (root / "tools/cluster/Containerfile").read_text().rpartition("\nFROM ")[2]
    assert re.search(r"apt-get install .*ca-certificates", last_stage)


def test_the_manifests_make_pods_that_learn(network: Network, alea: Alea, root: Path) -> None:
    control, learner_host, worker_host = network.hosts.values()
    start_control_plane(control)
    manifests = shutil.copytree(root / "tools/cluster/kubernetes", alea.folder / "manifests")
    for name in ("token", "query-token"):
        (manifests / name).write_text(secrets.token_hex(24) + "\n")

    policy = [f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")]
    eventually(lambda: control.attempt("kubectl", "get", "serviceaccount/default").returncode == 0)
    control.run("kubectl", "label", "namespace", "default", *policy)
    apply = ["kubectl", "apply", "--validate=strict", "--warnings-as-errors", "-k", manifests]
    control.run(*apply)
    control.run(*apply)
    eventually(lambda: len(objects(control, "pods")) == 5)

    (service,) = objects(control, "services", "--field-selector=metadata.name=alea-learner")
    selector = ",".join(f"{key}={value}" for key, value in service["spec"]["selector"].items())
    (learner,) = objects(control, "pods", f"--selector={selector}")
    ports = {p["name"]: p["containerPort"] for p in learner["spec"]["containers"][0]["ports"]}
    assert {p["targetPort"]: p["port"] for p in service["spec"]["ports"]} == ports
    (claim,) = objects(control, "persistentvolumeclaims")
    claims = [volume.get("persistentVolumeClaim") for volume in learner["spec"]["volumes"]]
    assert {"claimName": claim["metadata"]["name"]} in claims
    worker = objects(control, "pods", "--selector=app.kubernetes.io/component=worker")[0]
    (secret,) = objects(control, "secrets")

    working = run_pod(worker_host, worker, secret, alea.program)
    eventually(lambda: passes(control, worker_host, worker, "livenessProbe"))
    learning = run_pod(learner_host, learner, secret, alea.program)
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        eventually(lambda: passes(control, learner_host, learner, probe))  # noqa: B023
    metrics = ["curl", "--fail", f"http://alea-learner:{ports['metrics']}/metrics"]
    eventually(lambda: 'worker="worker-' in control.run(*metrics))

    # On an IPv6 cluster the kubelet and Prometheus ask at such an address.
    for number, host in enumerate(network.hosts.values(), 1):
        host.run("ip", "address", "add", f"2001:db8::{number}/64", "dev", "eth0", "nodad")
    for number in (2, 3):
        control.run("curl", "--fail", f"http://[2001:db8::{number}]:{ports['metrics']}/metrics")
    control.run(sys.executable, "-c", HEALTH_CHECK, f"[2001:db8::2]:{ports['grpc']}")

    for process, status in ((working, 0), (learning, 1)):
        process.terminate()
        assert process.wait(timeout=30) == status
    assert alea.json("records", "verify", "alea-learner/run/run")["games"] > 0

    # An evicted learner is replaced at no cost in retries, and one with a bad flag is not.
    end_pod(control, learner, learning.returncode, evicted=True)
    waiting = ["pods", f"--selector={selector}", "--field-selector=status.phase=Pending"]
    (replacement,) = eventually(lambda: objects(control, *waiting))
    assert not objects(control, "jobs")[0]["status"].keys() & {"failed", "succeeded"}
    end_pod(control, replacement, 2)
    control.run("kubectl", "wait", "--for=condition=Failed", "job/alea-learner", "--timeout=100s")

    workers = manifests / "workers.yaml"
    workers.write_text(workers.read_text().replace("livenessProbe", "livenesProbe"))
    assert "livenesProbe" in control.attempt(*apply).stderr
