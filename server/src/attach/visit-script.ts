import { PANE_KEY } from '../sources/tmux/listing.ts';
import { shellWord } from '../sources/tmux/quote.ts';
import type { Target } from './places.ts';

/** Begins the one line that the script prints: `ready`, or else why not. */
export const VERDICT = 'beckon-attach: ';

/** Notes how the pane's session stands. Ids are reused, so the pane must be the one that was meant. */
const LOOK = `
[ -n "$key" ] || {
  t has-session -t "=$name" 2>/dev/null || t new-session -d -E -s "$name" || refuse 'tmux did not open a shell.'
  key=$(show "=$name:" '${PANE_KEY}')
}
pane=\${key##*-}
[ "$(show "$pane" '${PANE_KEY}')" = "$key" ] || refuse 'This pane has closed.'
server=\${key%-*}
session=$(show "$pane" '#{session_id}')
window=$(show "$pane" '#{window_id}')
clients() { t list-clients -t "$session" -F '#{client_pid}:#{client_activity}'; }
clients_before=$(clients)
# The last window comes before the current one, so that selecting them in turn puts both back.
selected=$(for flag in last_flag active; do t list-windows -t "$session" -F "#{?window_$flag,#{window_id},}"; done)
active=$(for flag in last active; do t list-panes -t "$window" -F "#{?pane_$flag,#{pane_id},}"; done)
sizes=$(t list-windows -t "$session" -F '#{window_id} #{window_width} #{window_height} #{window_layout}')
`;

/**
 * Writes what the terminal runs. `docker exec` passes no hang-up on, so the client leaves its process id.
 * -E spares the session's environment, -Z its zoom, and ignore-size the size that another terminal has set.
 */
const PREPARE = `
mkdir -m 700 "$folder" || refuse "Cannot make $folder."
cat >"$folder/enter" <<END
trap : HUP
echo yes >$folder/entered
sh -c 'echo \\$\\$ >"\\$0" && exec "\\$@"' $folder/client $tmux if-shell -F -t $pane '#{==:${PANE_KEY},$key}' \\\\
  "select-pane -Z -t $pane ; attach-session -E -f ignore-size -t '\\\\$session:$window'"
rm -f $folder/client
END
`;

const LEAVE = `
restore_size() {
  [ "$(show "$1" '#{window_width} #{window_height}')" != "$2 $3" ] || return
  zoomed=$(show "$1" '#{window_zoomed_flag}')
  mode=$(t show-options -wqv -t "$1" window-size)
  # resize-window sets window-size, so the same command puts that back.
  if [ -n "$mode" ]; then t resize-window -t "$1" -x "$2" -y "$3" \\; set-option -w -t "$1" window-size "$mode"
  else t resize-window -t "$1" -x "$2" -y "$3" \\; set-option -wu -t "$1" window-size; fi
  [ "$(show "$1" '#{window_layout}')" != "$4" ] || return
  t select-layout -t "$1" "$4"
  [ "$zoomed" = "$(show "$1" '#{window_zoomed_flag}')" ] || t resize-pane -Z -t "$1"
}
leave() {
  client=$(cat "$folder/client")
  entered=$(cat "$folder/entered")
  rm -rf "$folder"
  [ -n "$entered" ] || return
  [ "$(t display-message -p '#{pid}-#{start_time}')" = "$server" ] || return
  [ -z "$client" ] || kill -HUP "$client"
  tries=0
  while clients | grep -q "^$client:" && [ $((tries += 1)) -le 50 ]; do sleep 0.1; done
  # Someone who has used the session meanwhile would have it change under their hands.
  for other in $(clients); do
    case $clients_before in *"$other"*) ;; *) return ;; esac
  done
  for id in $active; do t select-pane -Z -t "$id"; done
  for id in $selected; do t select-window -t "$session:$id"; done
  [ -n "$(clients)" ] || echo "$sizes" | while read -r id width height layout; do
    restore_size "$id" "$width" "$height" "$layout"
  done
}
trap 'leave >/dev/null 2>&1 </dev/null' EXIT
trap exit HUP TERM
trap '' PIPE
`;

/**
 * For a POSIX shell beside the tmux server, on its standard input. It leaves `enter` in the folder. When that
 * input ends, as it also does with a killed relay or a lost link, it ends the client and puts the session back.
 */
export function visitScript({ server, session, paneKey = '' }: Target, folder: string): string {
  const socketFlag = server.socket === undefined ? [] : ['-S', server.socket];
  const tmux = ['tmux', '-u', ...socketFlag].map(shellWord).join(' ');
  const values = { tmux, folder, name: session, key: paneKey };
  const given = Object.entries(values).map(([name, value]) => `${name}=${shellWord(value)}`);
  return `{
${given.join('\n')}
t() { ${tmux} "$@" </dev/null; }
show() { t display-message -p -t "$1" "$2"; }
refuse() { echo "${VERDICT}$1"; exit; }
${LOOK}${PREPARE}${LEAVE}
echo '${VERDICT}ready'
}
`;
}
