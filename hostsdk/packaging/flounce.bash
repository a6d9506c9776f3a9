# shellcheck shell=bash
# Completes the flounce command from its own help, and falls back on file names.

_flounce() {
    local program=$1 typed=$2 previous=$3 words
    if ((COMP_CWORD == 1)); then
        words=$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\)  .*/\1/p')
    elif [[ $previous == --isa ]]; then
        words="scalar sse2 avx2 avx512 neon"
    elif [[ $previous == --loop ]]; then
        words="auto on off"
    elif [[ $typed == -* ]]; then
        words=$("$program" help "${COMP_WORDS[1]}" 2>/dev/null |
            sed -n 's/^  \(-[a-z], \)\?\(--[a-z-]\+\).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$typed")
}

complete -o default -F _flounce flounce
