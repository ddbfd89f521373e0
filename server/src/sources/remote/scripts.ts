import { MAX_PROCESSES, MAX_THREADS } from '../foreground.ts';
import { RING } from './link.ts';

/*
 * All that runs on the far side, in POSIX shell. Its folder there holds a FIFO for each link, and a spool for each
 * pane: files numbered from 0, of which one is complete exactly when a later one exists. Beside them stand
 *   pid     the writer's, which it removes when tmux closes the pipe
 *   armed   1 while the relay has read all, and wants to hear of more
 *   resting 1 while the writer lets output gather
 *   report  what dd said of its last piece
 * The last three are overwritten in place: ext4 flushes a file to disk whenever it was emptied first.
 */

/** A file may overshoot by half, so a spool holds 50 to 75 MiB: at least what a log does. */
const SEGMENT_BYTES = 2 ** 20;
const SEGMENTS_KEPT = 50;
export const BLOCK_BYTES = 1024;
/** One turn's work: a few milliseconds of parsing, so that a burst does not hold up the other panes. */
export const TURN_BLOCKS = 128;

/**
 * No POSIX tool waits for a file to grow, so the writer rings the relay, once for each time it was armed. Opened
 * for reading too, the FIFO never blocks it. While nobody is waiting, small pieces gather, which saves processes.
 */
export const WRITER = `umask 077; export LC_ALL=C; cd "$1" || exit; n=0; pieces=0; exec >>0; echo $$ >pid
ring() {
  read armed <armed; [ "$armed" = 1 ] && [ -p ../quick ] || return
  echo 0 1<>armed; echo "\${PWD##*/}" 1<>../quick
}
while dd bs=65536 count=1 2<>report; do
  read blocks rest <report || exit
  [ $blocks = 0+0 ] && { rm -f pid; ring; exit; }
  ring || [ $blocks = 1+0 ] || { echo 1 1<>resting; sleep 0.02; echo 0 1<>resting; }
  pieces=$((pieces+1))
  if [ $((pieces%8)) = 0 ] && [ $(wc -c <$n) -ge ${SEGMENT_BYTES} ]; then
    n=$((n+1)); exec >>$n; rm -f ./$((n-${SEGMENTS_KEPT}))
  fi
done`;

/**
 * Makes the private folder, and prints the processor, the time and the folder, or else what is wrong.
 *
 * The follower of a link's FIFO ends with the link's shell, which alone holds that open. A shell whose link died
 * without closing is ended by its successor, through its follower: nothing that was still on its way is run.
 */
export function setUp(sign: string, link: 'quick' | 'slow'): string {
  return `set_up() {
  umask 077; unset TMUX CDPATH; export LC_ALL=C PATH="$PATH:/usr/local/bin:/opt/homebrew/bin"
  for tool in tmux dd wc rm mkdir mkfifo date; do
    command -v $tool >/dev/null || { echo "$tool is not installed there, or not on PATH"; return 1; }
  done
  root=\${TMUX_TMPDIR:-/tmp}/beckon-$(id -u 2>/dev/null)-${sign}
  [ -d "$root" ] || mkdir "$root" 2>&1 || return
  [ -O "$root" ] && [ ! -h "$root" ] && cd "$root" || { echo "$root belongs to someone else"; return 1; }
  [ -p ${link} ] && echo end 1<>${link}
  rm -f ${link}; mkfifo ${link} 2>&1 || return
  exec 9<>${link} 8<${link}
  while read -r spool; do
    [ "$spool" = end ] && { kill -9 -$$ || kill -9 $$; exit; }
    echo "${RING}$spool" >&2
  done <&8 >/dev/null 8<&- 9>&- &
  exec 8<&-
  echo "$(uname -m 2>/dev/null) $(date +%s) $PWD"
}
${SPOOL_FUNCTIONS}
${PROC_FUNCTIONS}
echo; set_up`;
}

const SPOOL_FUNCTIONS = `
writer_state() {
  if read pid <"$1/pid"; then kill -0 "$pid" && state=running || state=died
  elif [ ! -d "$1" ]; then state=died
  elif [ -e "$1/report" ]; then state=closed
  else state=starting; fi
}
survey() {
  [ -p "$root/quick" ] || return
  for spool in *.*; do
    [ -d "$spool" ] || continue
    writer_state "$spool"; read armed <"$spool/armed" || armed=0
    echo "$spool $state $armed"
  done
}
read_spool() {
  [ "$4" ] && read resting <"$1/resting" && [ "$resting" = 1 ] && sleep 0.03
  echo 1 1<>"$1/armed"; writer_state "$1"; printf %s $state
  for file in "$1"/[0-9]*; do printf ' %s' "\${file##*/}"; done; echo
  dd if="$1/$2" bs=${BLOCK_BYTES} skip=$3 count=${TURN_BLOCKS}
}
wipe() {
  [ -f "$1" ] && [ $4 -gt 0 ] && dd if=/dev/zero of="$1" conv=notrunc bs=$2 seek=$3 count=$4
}`;

/** `probe PID TTY` prints what `probeForeground` reads, a line for each file. It starts no process. */
const PROC_FUNCTIONS = `
show() {
  line=; read -r line <"$1" || [ -r "$1" ] && printf '%s %s\\n' "$1" "$line"
}
stat_of() {
  show /proc/$1/stat || return
  set -f; set -- \${line##*) }; set +f; group=$3; foreground=$6
}
probe_thread() {
  show $1/wchan; show $1/syscall; set -- $1 $line
  case $3 in 0x?|0x??|0x???) ;; *) return ;; esac
  descriptors=$(($3)); info=$1/fdinfo/$descriptors
  while read -r name number rest; do
    [ "$name" = tfd: ] && descriptors="$descriptors $number" && echo "$info tfd: $number"
  done <$info
  for number in $descriptors; do
    [ $1/fd/$number -ef "$tty" ] || [ $1/fd/$number -ef /dev/tty ] && echo "$1/fd/$number /dev/tty"
  done
}
probe() {
  tty=$2; job=0; stat_of $1 || return; job=$foreground; seen=0
  [ -d /proc/$job ] && set -- $job || set -- $1
  while [ $# -gt 0 ] && [ $((seen+=1)) -le ${MAX_PROCESSES} ]; do
    process=$1; shift; stat_of $process || continue; threads=0
    for task in /proc/$process/task/*; do
      [ $((threads+=1)) -le ${MAX_THREADS} ] || break
      [ "$group" = "$job" ] && probe_thread $task
      show $task/children && for child in $line; do set -- $child "$@"; done
    done
  done
}
head_of() {
  at=$1
  while :; do
    git=$at/.git
    [ -f "$git" ] && read -r name git <"$git" && case $git in /*) ;; *) git=$at/$git ;; esac
    [ -f "$git/HEAD" ] && { dd if="$git/HEAD" bs=256 count=1; return; }
    [ "$at" ] || return; at=\${at%/*}
  done
}`;
