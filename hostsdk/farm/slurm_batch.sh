#!/usr/bin/env bash
# Runs a batch on Slurm: a job array of shards, and then one job that merges their results.
#
#   slurm_batch.sh MANIFEST SHARDS [SBATCH OPTION...]
#
# Every node must see the manifest's folder and the `flounce` on PATH, or the one in $FLOUNCE.
# The options go to both jobs, but for --array, --export and --export-file, which are the shards'.
# Prints the ids of the two jobs. Their logs go to slurm_logs/ beside the manifest.
set -euo pipefail

if (($# < 2)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: $(basename "$0") MANIFEST SHARDS [SBATCH OPTION...]" >&2
    exit 2
fi
manifest=$(realpath --no-symlinks --canonicalize-existing -- "$1")
shard_count=$2
shift 2
if ! program=$(command -v "${FLOUNCE:-flounce}"); then
    echo "Cannot find flounce; put it on PATH or name it in \$FLOUNCE." >&2
    exit 1
fi
program=$(realpath -- "$program")

# A mistake in the manifest should show here, not in every shard's log.
"$program" batch "$manifest" --dry-run --force >/dev/null

folder=$(dirname "$manifest")
mkdir -p "$folder/slurm_logs"

# A job that is requeued adds to its log.
shard_options=(--parsable --open-mode=append --chdir="$folder" --export=ALL "$@")
merge_options=(--parsable --open-mode=append --chdir="$folder")
while (($# > 0)); do
    case $1 in
    -a | --ar | --arr | --arra | --array | --export | --export-file) shift $(($# > 1 ? 2 : 1)) ;;
    -a?* | --ar*=* | --export=* | --export-file=*) shift ;;
    *) merge_options+=("$1") && shift ;;
    esac
done

# The paths are quoted into each script, so that --export cannot take them away.
job_script() {
    printf '#!/bin/bash\nexec %q batch %q %s %s\n' "$program" "$manifest" "$1" \
        "--threads \"\${SLURM_CPUS_ON_NODE:-0}\""
}

shards=$(sbatch --job-name=flounce --array="1-$shard_count" --output=slurm_logs/shard_%A_%a.log \
    "${shard_options[@]}" <<<"$(job_script "--shard \"\$SLURM_ARRAY_TASK_ID/$shard_count\"")")
echo "shards ${shards%%;*}"

# After a failure too: the page is where failures are listed.
unset SBATCH_ARRAY_INX SBATCH_EXPORT
merge=$(sbatch --job-name=flounce-merge --output=slurm_logs/merge_%j.log "${merge_options[@]}" \
    --dependency="afterany:${shards%%;*}" <<<"$(job_script --merge)")
echo "merge ${merge%%;*}"
