#!/bin/bash
# Runs both Squids. If either ends, so does the container, and the engine starts it again.
set -e
# Squid wants a certificate for a port on which it reads TLS names. Nobody is ever asked to trust this one.
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -keyout - 2>/dev/null >/tmp/unused.pem
/usr/sbin/squid -N -d 0 -n second -f /etc/squid/second.conf &
# A Squid that does not find its peer at the start fails its first request.
until (: </dev/tcp/127.0.0.1/3129) 2>/dev/null; do
  kill -0 $!
  sleep 0.1
done
/usr/sbin/squid -N -d 0 -n first -f /etc/squid/first.conf &
wait -n
