#!/bin/bash
# one_node_slurm.sh start|stop FOLDER: a private Slurm on loopback, with all of its files in FOLDER.
# Its commands then need SLURM_CONF=FOLDER/slurm.conf. It has 8 cores, 16 GB and two GPUs on paper,
# and jobs of the partition `urgent` pre-empt the others.
set -euo pipefail
PATH=$PATH:/usr/sbin
folder=$(realpath "$2")
export SLURM_CONF=$folder/slurm.conf

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

start() {
    local host user
    host=$(hostname -s) user=$(id -un)
    mkdir -p "$folder/state" "$folder/spool"
    echo "Name=gpu File=/dev/null,/dev/zero Flags=nvidia_gpu_env" > "$folder/gres.conf"
    cat > "$SLURM_CONF" <<END
ClusterName=earmark
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$folder/jobs.log
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
MinJobAge=3600
GresTypes=gpu
NodeName=$host NodeAddr=127.0.0.1 CPUs=8 RealMemory=16384 Gres=gpu:2
PartitionName=plain Nodes=ALL Default=YES
PartitionName=cards Nodes=ALL
PartitionName=urgent Nodes=ALL PriorityTier=2 PreemptMode=OFF
END
    (umask 077 && head -c 128 /dev/urandom > "$folder/munge.key")
    # --force: munged wants a folder that every user can enter, and only this one needs to.
    munged --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
        --pid-file="$folder/munged.pid" --log-file="$folder/munged.log" --seed-file="$folder/munge.seed"
    slurmctld
    slurmd
    for _ in $(seq 60); do
        [[ $(sinfo --noheader --partition=plain --format=%T) == idle ]] && return
        sleep 0.5
    done
    tail "$folder"/slurm*.log >&2
    return 1
}

stop() {
    if [[ -f $folder/slurmctld.pid ]]; then
        scancel --user="$(id -un)" || true
        for _ in $(seq 60); do
            [[ $(squeue --noheader) ]] || break
            sleep 0.5
        done
    fi
    for daemon in slurmd slurmctld munged; do
        if [[ -f $folder/$daemon.pid ]]; then
            pid=$(< "$folder/$daemon.pid")
            kill "$pid" && timeout 30 tail --pid="$pid" -s 0.1 -f /dev/null || true
        fi
    done
}

case $1 in
    start | stop) "$1" ;;
    *) echo "usage: $0 start|stop FOLDER" >&2 && exit 2 ;;
esac
