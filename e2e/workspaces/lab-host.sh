#!/bin/sh
# Furnishes the namespaces that scripts/test-workspaces.js made, as a host with a Docker engine and a small internet
# beside it. Then it runs its arguments there.
set -eu
[ $$ = 1 ] || { echo 'This changes mounts and links, so it runs only under npm run test:workspaces.' >&2; exit 1; }
here=$(dirname "$0")

# What is written to these stays in the lab, and the machine's own Docker socket is out of sight.
mount -t tmpfs tmpfs /run
for name in etc opt; do
  mkdir "$LAB/$name" "$LAB/$name.work"
  mount -t overlay overlay -o "lowerdir=/$name,upperdir=$LAB/$name,workdir=$LAB/$name.work" "/$name"
done
mount -t overlay overlay -o "lowerdir=$LAB_PROGRAMS/usr:/usr" /usr
mkdir /run/sshd
id sshd >/dev/null 2>&1 || echo 'sshd:x:990:65534::/run/sshd:/usr/sbin/nologin' >>/etc/passwd
rm -f /etc/resolv.conf
echo 'nameserver 127.0.0.1' >/etc/resolv.conf

ip link set lo up
ip netns add outside
ip link add uplink type veth peer name uplink netns outside
ip address add 198.51.100.1/24 dev uplink
ip link set uplink up
ip route add default via 198.51.100.10
for address in 198.51.100.10/24 198.51.100.20/24 192.168.77.10/32; do ip -n outside address add $address dev uplink; done
ip -n outside link set lo up
ip -n outside link set uplink up

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=lab \
  -keyout "$LAB/web.key" -out "$LAB/web.crt" 2>/dev/null
node "$here/lab-names.mjs" &
ip netns exec outside node "$here/lab-web.mjs" &

unset DOCKER_CONTEXT DOCKER_TLS_VERIFY DOCKER_CERT_PATH http_proxy https_proxy HTTP_PROXY HTTPS_PROXY
export DOCKER_HOST="unix://$LAB/docker.sock" DOCKER_CONFIG="$LAB/client" TF_CLI_CONFIG_FILE="$LAB/tofurc"
export PATH="$LAB_TOFU/bin:$PATH"
printf 'provider_installation {\n  filesystem_mirror { path = "%s" }\n}\n' "$LAB_TOFU/mirror" >"$TF_CLI_CONFIG_FILE"
echo '{}' >"$LAB/daemon.json"
# A relative parent keeps the containers within the caller's own control group.
dockerd --config-file "$LAB/daemon.json" --data-root "$LAB/data" -H "$DOCKER_HOST" \
  --exec-opt native.cgroupdriver=cgroupfs --cgroup-parent "$(basename "$LAB")" >"$LAB/dockerd.log" 2>&1 &
engine=$!
until docker version >/dev/null 2>&1; do
  kill -0 $engine 2>/dev/null || { cat "$LAB/dockerd.log" >&2; exit 1; }
  sleep 0.2
done
docker import "$LAB_IMAGE" beckon-lab-base >/dev/null

exec tini -- "$@"
