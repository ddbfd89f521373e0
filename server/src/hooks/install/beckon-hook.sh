#!/bin/sh
# Passes an agent's event, given on standard input, to Beckon's relay. `beckon hooks` writes this file.
# It prints nothing and always succeeds, since agents act on a hook's output and exit code.
exec >/dev/null 2>&1
socket="${0%/*}/../hooks.sock"
if [ -S "$socket" ] && cd "${socket%/*}"; then
  curl -q --silent --max-time 1 --noproxy '*' --unix-socket hooks.sock \
    --header 'Expect:' --data-binary @- "http://beckon/$1/$$"
fi
# An agent that cannot finish writing the event takes the hook for broken.
cat
exit 0
