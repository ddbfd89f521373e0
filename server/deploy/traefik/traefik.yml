# Traefik 3's own settings, for /etc/traefik/traefik.yml. If Traefik already runs, you need only beckon.yml.

global:
  checkNewVersion: false
  sendAnonymousUsage: false

entryPoints:
  websecure:
    address: ":443"

providers:
  file:
    filename: /etc/traefik/beckon.yml
