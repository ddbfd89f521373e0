# The program's own PATH lacks the shims, so that another wrapper cannot find its way back here.
beckon_before='' beckon_after='' beckon_passed='' beckon_rest=$PATH:
while [ -n "$beckon_rest" ]; do
  beckon_folder=${beckon_rest%%:*}
  beckon_rest=${beckon_rest#*:}
  if [ -e "${beckon_folder:-.}/.beckon-shims" ]; then
    beckon_passed=yes
  elif [ -n "$beckon_passed" ]; then
    beckon_after=$beckon_after$beckon_folder:
  else
    beckon_before=$beckon_before$beckon_folder:
  fi
done

# One that knows this file's own path comes back all the same, so each program is tried once. With none left,
# it is the agent itself that has started another. A wrapper further up PATH has had its turn, and comes last.
beckon_real='' beckon_again='' beckon_rest=$beckon_after$beckon_before
while [ -n "$beckon_rest" ] && [ -z "$beckon_real" ]; do
  beckon_folder=${beckon_rest%%:*}
  beckon_rest=${beckon_rest#*:}
  beckon_file=${beckon_folder:-.}/$beckon_name
  [ -f "$beckon_file" ] && [ -x "$beckon_file" ] && ! [ "$beckon_file" -ef "$0" ] || continue
  case ${BECKON_SHIM_TRIED-} in
    *":$beckon_file:"*) beckon_again=$beckon_file ;;
    *) beckon_real=$beckon_file ;;
  esac
done
beckon_real=${beckon_real:-$beckon_again}
case ${BECKON_SHIM_TRIED-} in
  *::*::*::*::*::*::*::*) beckon_real='' ;;
esac
if [ -z "$beckon_real" ]; then
  echo "beckon: there is no real $beckon_name on PATH, only wrappers. Install it, or run \`beckon shim remove $beckon_name\`." >&2
  exit 127
fi
export BECKON_SHIM_TRIED="${BECKON_SHIM_TRIED-}:$beckon_real:"

in_watched_tmux() {
  [ -n "${TMUX-}" ] && [ -r "$beckon_home/tmux-sockets" ] || return
  # An editor that was started from a pane hands these variables on to its own terminals.
  [ "$(tmux display-message -p -t "${TMUX_PANE-}" '#{pane_tty}' 2>/dev/null)" = "$1" ] || return
  while IFS= read -r beckon_socket; do
    [ "$beckon_socket" -ef "${TMUX%,*,*}" ] && return
  done <"$beckon_home/tmux-sockets"
  return 1
}

beckon_rest=$beckon_before$beckon_after
PATH=${beckon_rest%:}
if [ -t 0 ] && [ -t 1 ] && [ -t 2 ] && [ -x "$beckon_node" ] && [ -f "$beckon_main" ]; then
  beckon_tty=$(tty)
  if [ "$beckon_tty" != "${BECKON_TTY-}" ] && ! in_watched_tmux "$beckon_tty"; then
    exec "$beckon_node" "$beckon_main" "$beckon_home" "$beckon_real" "$@"
  fi
fi
exec "$beckon_real" "$@"
