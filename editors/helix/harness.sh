# shellcheck shell=bash
# Drives Helix under tmux, with a scratch home and a copy of `examples` as the current directory.

scratch="$(mktemp -d)"
trap 'run_tmux kill-server 2> /dev/null || true; rm -rf "$scratch"' EXIT
export XDG_CONFIG_HOME="$scratch/config" XDG_CACHE_HOME="$scratch/cache" LANG=C.UTF-8
export PATH="$scratch/bin:$PATH"
unset LC_ALL
config="$XDG_CONFIG_HOME/helix"
mkdir -p "$config/themes" "$scratch/bin"
cp -R "$(dirname "${BASH_SOURCE[0]}")/../../examples" "$scratch/my [tést]"
cd "$scratch/my [tést]" || exit

# Each scope has a unique color, so a screen capture identifies the scope of any text.
declare -A scope_colors=([keyword]=1 [comment]=2 [function]=3 [diagnostic.error]=4 [ui.menu.selected]=5)
{
    echo '"ui.selection" = {}'
    for scope in "${!scope_colors[@]}"; do
        printf '"%s" = "#ffff0%d"\n' "$scope" "${scope_colors[$scope]}"
    done
} > "$config/themes/scopes.toml"

step() { printf '%s\n' "$*"; }
run_tmux() { tmux -u -S "$scratch/tmux" -f /dev/null "$@"; }
capture_screen() { run_tmux capture-pane -p "$@"; }

fail() {
    capture_screen >&2 || true
    echo "failed: $*" >&2
    exit 1
}

# Polls until the command succeeds.
wait_until() {
    local deadline=$((SECONDS + 30))
    until "$@"; do
        ((SECONDS < deadline)) || fail "$*"
        sleep 0.05
    done
}

screen_contains() { grep -qF -- "$1" <<< "$(capture_screen)"; }
screen_matches() { grep -qE -- "$1" <<< "$(capture_screen)"; }
screen_lacks() { ! screen_contains "$1"; }
file_contains() { grep -qsF -- "$2" "$1"; }

# Prints each run of text in the color of a scope.
get_texts_in_scope() {
    capture_screen -e | grep -oP "38;2;255;255;${scope_colors[$1]}m(\e\[[0-9;:]*m)* *\K[^\e]*[^\e ]" || true
}
is_highlighted() { grep -qxF -- "$2" <<< "$(get_texts_in_scope "$1")"; }

# Restarts Helix on FILE or FILE:LINE:COLUMN.
open_file() {
    run_tmux start-server \; set-option -g exit-empty off
    run_tmux kill-session -t helix 2> /dev/null || true
    run_tmux new-session -d -s helix -x 160 -y 40 -c "$PWD" hx "$1"
    wait_until screen_contains " NOR "
}

type_line() {
    run_tmux send-keys -l -- "$1"
    run_tmux send-keys Enter
}

get_selected_action() { get_texts_in_scope ui.menu.selected; }
is_other_action_selected() {
    local title
    title="$(get_selected_action)"
    [[ -n $title && $title != "$1" ]]
}

has_action_response() {
    is_other_action_selected "" || screen_contains "No code actions" || screen_contains "No configured language server"
}

# Requests the code actions once, and leaves the one whose title contains $1 selected.
select_action() {
    local first title
    run_tmux send-keys Space a
    wait_until has_action_response
    first="$(get_selected_action)"
    title="$first"
    while [[ -n $title ]]; do
        [[ $title != *"$1"* ]] || return 0
        run_tmux send-keys Down
        wait_until is_other_action_selected "$title"
        title="$(get_selected_action)"
        [[ $title != "$first" ]] || break
    done
    run_tmux send-keys Escape
    wait_until has_no_action_response
    return 1
}
has_no_action_response() { ! has_action_response; }

# Runs a code action at the cursor. The server may still be starting or reading the directory.
apply_action() {
    wait_until select_action "$1"
    run_tmux send-keys Enter
}
