"""A real Slurm cluster on a private network: a head node, and three nodes of two cores."""

import contextlib
import re
import shutil
from pathlib import Path

from network import Network, eventually, require

NODES = ["n1", "n2", "n3"]

SETTINGS = """
ClusterName=test
SlurmctldHost=head
SlurmUser=root
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/head.pid
SlurmdSpoolDir={folder}/%n
SlurmdPidFile={folder}/%n.pid
# A requeued job waits until its old credential has expired.
AuthInfo=socket={folder}/munge.socket,cred_expire=5
# These need neither cgroups, nor systemd, nor a mail program.
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MailProg=/bin/true
# Jobs start at once, each on the emptiest node.
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory,CR_LLN
SlurmdParameters=config_overrides
NodeName=n[1-3] NodeAddr=192.0.2.[2-4] CPUs=2 RealMemory=16000
# So that three tasks need two arrays.
MaxArraySize=2
PartitionName=all Nodes=ALL Default=YES
"""


class LocalSlurm:
    @staticmethod
    def require() -> None:
        require("munged", "mungekey", "slurmctld", "slurmd", "sbatch")

    def __init__(self, network: Network, folder: Path) -> None:
        """`network` has the hosts "head" and NODES. The daemons end with it."""
        self.network = network
        self.head = network.hosts["head"]
        (folder / "slurm.conf").write_text(SETTINGS.format(folder=folder))
        for host in network.hosts.values():
            host.environment["SLURM_CONF"] = str(folder / "slurm.conf")

        self.head.run("mungekey", f"--keyfile={folder}/munge.key")
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        # Without --force it refuses a folder that other users cannot enter.
        munged = ["munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files]
        self.head.start(folder / "munge.log", *munged)
        eventually((folder / "munge.socket").exists)
        self.head.start(folder / "head.log", "slurmctld", "-D")
        for name in NODES:
            (folder / name).mkdir()
            # It starts each job by its own path, so that must be a whole one.
            network.hosts[name].start(folder / f"{name}.log", shutil.which("slurmd"), "-D")
        idle = ["sinfo", "--noheader", "--Node", "--states=idle", "--responding", "--format=%N"]
        eventually(lambda: self.head.attempt(*idle).stdout.split() == NODES)

    def field(self, job: str, name: str) -> str:
        """One of the things that `scontrol show job` tells, such as JobState."""
        found = re.search(rf"\b{name}=(\S*)", self.head.run("scontrol", "show", "job", job))
        assert found, name
        return found[1]

    def is_idle(self) -> bool:
        return not self.head.run("squeue", "--noheader")

    def program_of(self, job: str) -> int | None:
        """The process id of the `alea` that a job, or a task such as "7_0", is running."""
        array, _, task = job.partition("_")
        marks = {f"SLURM_ARRAY_JOB_ID={array}", f"SLURM_ARRAY_TASK_ID={task}"}
        marks = marks if task else {f"SLURM_JOB_ID={job}"}
        for name in NODES:
            for pid in self.network.hosts[name].processes():
                with contextlib.suppress(OSError):
                    variables = Path(f"/proc/{pid}/environ").read_text(errors="replace")
                    is_alea = Path(f"/proc/{pid}/exe").readlink().name == "alea"
                    if is_alea and marks <= set(variables.split("\0")):
                        return pid
        return None
