#!/usr/bin/env bash
# with_slurm.sh FOLDER COMMAND...: starts a Slurm of one node with its state in FOLDER, runs the
# command, and waits until the queue is empty. Start it as root in a network namespace of its own,
# since this Slurm trusts whoever can reach it.
set -euo pipefail
folder=$1
shift

if [[ -n $(ip -oneline address) ]]; then
    echo "with_slurm.sh: run it under \`unshare --net\`" >&2
    exit 1
fi
# Slurm resolves no address, not even loopback's, unless another interface has one too.
ip link set lo up
ip link add unused0 type veth peer name unused1
ip address add 192.0.2.1/32 dev unused0
ip link set unused0 up

mkdir -p "$folder/state" "$folder/spool"
export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname --short)(127.0.0.1)
AuthType=auth/none
CredType=cred/none
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmUser=root
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MailProg=/bin/true
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
NodeName=node NodeAddr=127.0.0.1 NodeHostname=$(hostname --short) CPUs=2
PartitionName=all Nodes=node Default=YES
END

slurmctld -D &>"$folder/slurmctld.log" &
controller=$!
slurmd -D -N node &>"$folder/slurmd.log" &
node=$!
trap 'tail -n 20 "$folder"/slurm*d.log >&2; kill "$controller" "$node"; wait' EXIT

wait_until() {
    for _ in {1..600}; do
        kill -0 "$controller" "$node"
        "$@" && return
        sleep 0.5
    done
    echo "with_slurm.sh: gave up waiting until $1" >&2
    exit 1
}
node_is_idle() { [[ $(sinfo --noheader --format=%T) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

wait_until node_is_idle
"$@"
wait_until queue_is_empty
scontrol --oneliner show job
