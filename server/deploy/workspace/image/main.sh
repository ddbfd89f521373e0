#!/bin/sh
# Keeps the container up. At a stop it hangs up on the agents, so that they can save their conversations.
trap 'tmux kill-server 2>/dev/null && sleep 2; exit 0' TERM
while :; do
  sleep infinity &
  wait $!
done
