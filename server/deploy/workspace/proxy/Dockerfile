ARG BASE
FROM ${BASE}
ARG INSTALL=true

# Debian's plain squid cannot read the name in a TLS greeting.
RUN if [ "$INSTALL" = true ]; then \
      apt-get update && \
      apt-get install -y --no-install-recommends openssl squid-openssl && \
      rm -rf /var/lib/apt/lists/*; \
    fi

USER proxy
# Squid wants a certificate for a port on which it reads TLS names. Nobody trusts this one.
CMD ["sh", "-c", "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -keyout - 2>/dev/null >/tmp/unused.pem && exec /usr/sbin/squid -N -d 1"]
