ARG BASE
FROM ${BASE}
ARG INSTALL=true

# Add what your project needs here: inside, nobody is root.
# From version 12, npm runs only the install scripts that it is allowed.
RUN if [ "$INSTALL" = true ]; then \
      apt-get update && \
      apt-get install -y --no-install-recommends \
        ca-certificates curl git less netcat-openbsd openssh-client procps ripgrep sqlite3 tmux && \
      rm -rf /var/lib/apt/lists/* && \
      npm_config_allow_scripts=@anthropic-ai/claude-code,opencode-ai \
        npm install --global @anthropic-ai/claude-code @google/gemini-cli @openai/codex opencode-ai && \
      npm cache clean --force; \
    fi

COPY main.sh /usr/local/bin/workspace-main

# Node's own images have a user 1000 already. The relay brings `beckon` and the SSH agent's socket.
RUN if id 1000 >/dev/null 2>&1; then userdel "$(id -nu 1000)"; fi && \
    useradd --uid 1000 --user-group --create-home --shell /bin/bash agent && \
    chmod 755 /usr/local/bin/workspace-main && \
    ln -s /home/agent/.beckon/bin/beckon /usr/local/bin/beckon && \
    echo 'ProxyCommand nc -X connect -x proxy:3128 %h %p' >/etc/ssh/ssh_config.d/proxy.conf

USER agent
WORKDIR /home/agent
ENV LANG=C.UTF-8 SHELL=/bin/bash SSH_AUTH_SOCK=/home/agent/.beckon/ssh-agent.sock
CMD ["workspace-main"]
