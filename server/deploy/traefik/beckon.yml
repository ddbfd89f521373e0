# Beckon behind Traefik 3, with Authelia's login. Save this as /etc/traefik/beckon.yml, readable by Traefik
# alone, with your own names and certificate in it. Set public_url and proxy_login to match.

http:
  routers:
    beckon:
      rule: Host(`beckon.example.net`)
      entryPoints: [websecure]
      # The order matters: the name that a visitor claims goes first, and Authelia never sees the secret.
      middlewares: [beckon-forget-name, beckon-authelia, beckon-secret]
      service: beckon
      tls: {}
    # Authelia's own page. Leave it out if you have a router for it.
    authelia:
      rule: Host(`auth.example.net`)
      entryPoints: [websecure]
      service: authelia
      tls: {}

  middlewares:
    beckon-forget-name:
      headers:
        customRequestHeaders:
          Remote-User: ""
          Beckon-Proxy-Secret: ""
    beckon-authelia:
      forwardAuth:
        address: http://127.0.0.1:9091/api/authz/forward-auth
        # Authelia is not shown the device's token.
        authRequestHeaders: [Accept, Authorization, Cookie, Proxy-Authorization, User-Agent, X-Requested-With]
        authResponseHeaders: [Remote-User]
    beckon-secret:
      headers:
        customRequestHeaders:
          # The same as proxy_login.secret. It comes from Traefik's environment; without it, no name counts.
          Beckon-Proxy-Secret: '{{ env "BECKON_PROXY_SECRET" }}'

  services:
    beckon:
      loadBalancer:
        servers:
          - url: http://127.0.0.1:4380
    authelia:
      loadBalancer:
        servers:
          - url: http://127.0.0.1:9091

# With a certificate resolver, drop this and name the resolver under each router's `tls`.
tls:
  certificates:
    - certFile: /etc/letsencrypt/live/beckon.example.net/fullchain.pem
      keyFile: /etc/letsencrypt/live/beckon.example.net/privkey.pem
