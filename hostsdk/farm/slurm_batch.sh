#!/usr/bin/env bash
# Runs a batch on Slurm: a job array of shards, and then one job that merges their results.
#
#   slurm_batch.sh MANIFEST SHARDS [SBATCH OPTION...]
#
# Every node must see the manifest's folder and the `flounce` on PATH, or the one in $FLOUNCE.
# Prints the ids of the two jobs. Their logs go to slurm_logs/ beside the manifest.
set -euo pipefail

if (($# < 2)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "Usage: $(basename "$0") MANIFEST SHARDS [SBATCH OPTION...]" >&2
    exit 2
fi
FLOUNCE_MANIFEST=$(realpath --no-symlinks --canonicalize-existing -- "$1")
FLOUNCE_SHARDS=$2
shift 2
if ! FLOUNCE=$(command -v "${FLOUNCE:-flounce}"); then
    echo "Cannot find flounce; put it on PATH or name it in \$FLOUNCE." >&2
    exit 1
fi
FLOUNCE=$(realpath -- "$FLOUNCE")
export FLOUNCE FLOUNCE_MANIFEST FLOUNCE_SHARDS

# A mistake in the manifest should show here, not in every shard's log.
"$FLOUNCE" batch "$FLOUNCE_MANIFEST" --dry-run --force >/dev/null

folder=$(dirname "$FLOUNCE_MANIFEST")
mkdir -p "$folder/slurm_logs"
options=(--parsable --export=ALL --chdir="$folder" "$@")

# The scripts take their paths from the environment, so no name is ever read as shell code.
shards=$(sbatch --job-name=flounce --array="1-$FLOUNCE_SHARDS" \
    --output=slurm_logs/shard_%A_%a.log "${options[@]}" <<'END'
#!/bin/sh
exec "$FLOUNCE" batch "$FLOUNCE_MANIFEST" --shard "$SLURM_ARRAY_TASK_ID/$FLOUNCE_SHARDS" \
    --threads "${SLURM_CPUS_ON_NODE:-0}"
END
)
echo "shards ${shards%%;*}"

# After a failure too: the page is where failures are listed.
merge=$(sbatch --job-name=flounce-merge --output=slurm_logs/merge_%j.log "${options[@]}" \
    --dependency="afterany:${shards%%;*}" <<'END'
#!/bin/sh
exec "$FLOUNCE" batch "$FLOUNCE_MANIFEST" --merge --threads "${SLURM_CPUS_ON_NODE:-0}"
END
)
echo "merge ${merge%%;*}"
