# Leads the session of the program's terminal, as a login shell would. Without a parent in its session the
# program could not be suspended: the system drops Ctrl-Z for it. What happens is told to the proxy in
# sequences among the program's own output, so that it comes in order.
# usage: sh -m -c THIS beckon MARK MODES NOTES PROGRAM [ARGUMENT]...
beckon_mark=$1
stty "$2" 2>/dev/null
BECKON_TTY=$(tty)
export BECKON_TTY
exec 3>&2

# `$?` cannot tell `exit 143` from SIGTERM. But a shell complains of a signal, or for SIGINT raises it too.
if (set -C; : >"$3") 2>/dev/null; then
  exec 2>>"$3" 4<"$3"
  rm -f "$3"
else
  exec 2>/dev/null 4</dev/null
fi
trap 'beckon_how=signal' INT
# As sh, bash keeps quiet of signals. On SIGINT it abandons the script, whatever the trap says.
if [ -n "${BASH_VERSION-}" ]; then
  set +o posix
  trap 'finish 130 signal' EXIT
fi
shift 3

tell() {
  printf '\033]%s;%s\007' "$beckon_mark" "$*"
}

# It then waits to be killed: output that is still on its way can be lost once the terminal closes.
finish() {
  tell ended "$1" "$2" && kill -STOP $$
}

# It calls itself, since bash leaves a loop in which a job was stopped.
follow() {
  if kill -0 %1 2>/dev/null; then
    tell stopped && kill -STOP $$
    tell resumed
    while read -r beckon_note <&4; do :; done
    fg >/dev/null
    follow $?
  else
    read -r beckon_note <&4 && beckon_how=signal
    finish "$1" "${beckon_how-exit}"
  fi
}

/bin/sh -c 'printf "\033]%s;job %s\007" "$1" $$; shift; exec "$@" 2>&3 3>&- 4<&-' beckon "$beckon_mark" "$@"
follow $?
