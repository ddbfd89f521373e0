ARG BASE
FROM ${BASE}
ARG INSTALL=true

# Debian's plain squid cannot read the name in a TLS greeting.
RUN if [ "$INSTALL" = true ]; then \
      apt-get update && \
      apt-get install -y --no-install-recommends openssl squid-openssl && \
      rm -rf /var/lib/apt/lists/*; \
    fi

COPY main.sh /main.sh
USER proxy
CMD ["bash", "/main.sh"]
