# shellcheck shell=bash
# Bash completion for cllatency. Commands, options, formats, experiments and parameters are read from
# the program's own help, so they are always those of the installed version.

# _cllatency_from_help SED_SCRIPT [WORD]...
_cllatency_from_help() {
    "${COMP_WORDS[0]/#\~/$HOME}" "${@:2}" --help 2>/dev/null | sed -nE "$1"
}

# _cllatency_offer WORD CHOICES [PREFIX]
_cllatency_offer() {
    mapfile -t COMPREPLY < <(compgen -P "${3:-}" -W "$2" -- "$1")
}

# _cllatency_value COMMAND OPTION WORD: fails unless the option takes a value.
_cllatency_value() {
    case $2 in
    -d | --device) _cllatency_offer "$3" 'gpu cpu' ;;
    -e | --experiments)
        _cllatency_offer "${3##*,}" \
            "default all $(_cllatency_from_help 's/^  ([a-z_]+)[a-z ()]*: .*\?$/\1/p' help parameters)" \
            "${3%"${3##*,}"}"
        ;;
    --set | --vary)
        _cllatency_offer "$3" "$(
            _cllatency_from_help 's/^    ([a-z_]+\.[a-z_]+=).*/\1/p' help parameters
            [[ $2 == --set ]] || echo settings
        )"
        [[ ${COMPREPLY[*]} == settings ]] || compopt -o nospace 2>/dev/null
        ;;
    -f | --format)
        _cllatency_offer "$3" \
            "$(_cllatency_from_help '/--format FORMAT/{s/.*FORMAT|\(.*|[|,]| or / /g;p}' "$1")"
        ;;
    *) return 1 ;;
    esac
    return 0
}

# Where nothing is offered, Bash completes file names.
_cllatency() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=run i
    COMPREPLY=()
    [[ ${COMP_WORDS[1]} == -* ]] || command=${COMP_WORDS[1]}
    for ((i = 1; i < COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == -- ]]; then
            ((i + 1 < COMP_CWORD)) || mapfile -t COMPREPLY < <(compgen -c -- "$word")
            return 0
        fi
    done
    # Bash makes three words of --format=html.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [[ $word != -* && ($COMP_CWORD -eq 1 || $command == help) ]]; then
        _cllatency_offer "$word" "$(_cllatency_from_help 's/^  ([a-z]+)  +[A-Z].*/\1/p')"
    elif ! _cllatency_value "$command" "$before" "$word" && [[ $word == -* ]]; then
        _cllatency_offer "$word" "$(
            _cllatency_from_help 's/^  (-.,|   ) (--[a-z-]+).*/\2/p' "$command"
            ((COMP_CWORD > 1)) || echo --version
        )"
    fi
}

complete -o default -F _cllatency cllatency
