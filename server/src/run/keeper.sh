# Puts the user's terminal back if the proxy is killed. Each line of input says how to undo the program's modes.
# usage: sh -c THIS beckon MODES <LINES >TERMINAL
raw=$(stty -g <&1)
while IFS= read -r line; do
  undo=$line
done
printf %s "$undo"
# An interactive shell has seen to this by now, and may have set the terminal up for its own prompt.
[ "$(stty -g <&1)" = "$raw" ] && stty "$1" <&1
