# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
#
# Completion of rtsstats. Every word comes from the command's own --help.
# zsh reads this too, through bashcompinit, which has neither mapfile nor BASH_REMATCH.

_rtsstats_run() {
    # Python wraps its help to the width.
    COLUMNS=500 "${COMP_WORDS[0]/#\~/$HOME}" "$@" 2>/dev/null </dev/null
}

# These three read a help text.

_rtsstats_commands() {
    awk '/^Usage: .*\|/ { gsub(/\|/, " ", $4); print $4 }
         /^$/ { listed = 0 }
         listed { print $1 }
         /^(Commands to .*:|  COMMAND)$/ { listed = 1 }'
}

# A line for each spelling of an option: itself, its value's name, and the words that it takes.
_rtsstats_options() {
    awk 'function choices(text) {
             gsub(/ \([^)]*\)/, "", text)
             gsub(/, | or /, ",", text)
             if (!match(text, /[a-z0-9-]+(,[a-z0-9-]+)+/))
                 return ""
             text = substr(text, RSTART, RLENGTH)
             gsub(/,/, " ", text)
             return text
         }
         /^Formats:/ { formats = choices($0) }
         /^ +--?[a-zA-Z]/ {
             for (i = 1; $i ~ /,$/ || $(i + 1) ~ /^[A-Z]+,$/; i++)
                 continue
             value = $(i + 1) ~ /^[A-Z][^a-z]*$/ ? $(i + 1) : ""
             words = value ~ /^(FORMAT|WORD|SET|LIST)$/ ? choices($0) : ""
             for (; i > 0; i--)
                 if (sub(/,?$/, "", $i) && $i ~ /^-/)
                     print $i, value, (value == "FORMAT" && formats ? formats : words)
         }'
}

# The name of the first operand in the line of usage.
_rtsstats_operand() {
    awk '{ gsub(/\[(-|OPTION)[^]]*\]+|-[a-z] [A-Z]+/, "")
           if (match($0, / \[?[A-Z]+/))
               print substr($0, RSTART + 1, RLENGTH - 1)
           exit }' | tr -d '['
}

_rtsstats() {
    local word=${COMP_WORDS[COMP_CWORD]} last=${COMP_WORDS[COMP_CWORD - 1]} at=1
    local help commands also options kind words='' prefix='' each
    local -a called=()
    COMPREPLY=()

    help=$(_rtsstats_run --help)
    while commands=$(_rtsstats_commands <<<"$help" | tr '\n' ' ') && [[ $commands ]]; do
        ((at < COMP_CWORD)) || break
        [[ " $commands" == *" ${COMP_WORDS[at]} "* ]] || return 0
        called+=("${COMP_WORDS[at]}")
        at=$((at + 1))
        help=$(_rtsstats_run "${called[@]}" --help)
    done
    # A command that takes a pid may have one subcommand too, as `heap` has `diff`.
    also=$(awk '/^       rtsstats [a-z]+ [a-z]+ [A-Z]/ { print $3 }' <<<"$help")
    if [[ $also && ${COMP_WORDS[at]} == "$also" ]] && ((at < COMP_CWORD)); then
        help=$(_rtsstats_run "${called[@]}" "$also" --help) also=''
    fi
    options=$(_rtsstats_options <<<"$help")
    kind=$(_rtsstats_operand <<<"$help")

    # What follows the name of a command to run is its own.
    [[ $kind == PID && " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]] && return 0
    if [[ $kind == COMMAND && ! $commands ]]; then
        for (( ; at < COMP_CWORD; at++)); do
            each=${COMP_WORDS[at]}
            [[ $each == -* || $each == = || ${COMP_WORDS[at - 1]} == = ]] ||
                grep -q -e "^${COMP_WORDS[at - 1]//[^a-z-]/:} [A-Z]" <<<"$options" || return 0
        done
    fi

    # bash cuts --format=json into three words, and zsh leaves it whole.
    if [[ $word == = ]]; then
        word=''
    elif [[ $last == = ]]; then
        last=${COMP_WORDS[COMP_CWORD - 2]}
    elif [[ $word == --*=* ]]; then
        last=${word%%=*} prefix=${word%%=*}= word=${word#*=}
    fi

    each=$(awk -v last="$last" '$1 == last { $1 = ""; print }' <<<"$options")
    if [[ $each ]]; then
        read -r kind words <<<"$each"
    elif [[ $word == -* ]]; then
        kind=OPTION words=$(cut -d' ' -f1 <<<"$options")
        ((COMP_CWORD > 1)) || words='--help --version'
    elif [[ $commands ]]; then
        kind=WORD words=$commands
    fi

    case $kind in
    FILE | OUT | DIR | SO | PATH | HEADER | OLD | BEFORE) return 0 ;;
    COMMAND) [[ $word == */* ]] && return 0 || words=$(compgen -c -- "$word") ;;
    PID) words="$also $(_rtsstats_run ps | awk '$1 ~ /^[0-9]+$/ { print $1 }')" ;;
    LIST) [[ $word == *,* ]] && prefix=$prefix${word%,*}, word=${word##*,} ;;
    esac
    compopt +o default 2>/dev/null
    while read -r each; do
        [[ $each && $each == "$word"* ]] && COMPREPLY+=("$prefix$each")
    done < <(tr ' ' '\n' <<<"$words")
    return 0
}

# Where the function offers nothing and leaves it at that, the shell offers files.
complete -o default -F _rtsstats rtsstats
