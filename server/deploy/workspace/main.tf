# A workspace is two containers. The agents' is on a network that leads nowhere but to the proxy's.

terraform {
  required_providers {
    docker = {
      source  = "kreuzwerker/docker"
      version = "~> 4.2"
    }
  }
}

# It takes the engine from DOCKER_HOST.
provider "docker" {}

locals {
  ws       = var.workspace
  proxy    = "http://proxy:3128"
  loopback = "localhost,127.0.0.1,::1"
  no_ipv6  = { "net.ipv6.conf.all.disable_ipv6" = "1", "net.ipv6.conf.default.disable_ipv6" = "1" }
  log_size = { max-size = "5m", max-file = "2" }
}

resource "docker_image" "built" {
  for_each = { image = local.ws.container, proxy = "${local.ws.container}-proxy" }
  name     = each.value

  build {
    context    = "${path.module}/${each.key}"
    build_args = { BASE = var.base_image, INSTALL = tostring(var.install) }
    label      = local.ws.labels

    # Beckon shows its end when a step fails.
    build_log_file = "${path.module}/${each.key}.build.log"
  }

  triggers = {
    files = sha1(join("", [for file in fileset(path.module, "${each.key}/**") : filesha1("${path.module}/${file}")]))
    base  = "${var.base_image} ${var.install}"
  }
}

resource "docker_volume" "home" {
  name = "${local.ws.container}-home"

  dynamic "labels" {
    for_each = local.ws.labels
    content {
      label = labels.key
      value = labels.value
    }
  }
}

resource "docker_network" "inner" {
  name     = "${local.ws.container}-inner"
  internal = true
  options  = { "com.docker.network.bridge.name" = local.ws.inner.bridge }

  ipam_config {
    subnet  = local.ws.inner.subnet
    gateway = local.ws.inner.gateway
  }

  dynamic "labels" {
    for_each = local.ws.labels
    content {
      label = labels.key
      value = labels.value
    }
  }

  # The engine fills in more than it is given, which would read as a change.
  lifecycle {
    ignore_changes = [options, ipam_config]
  }
}

resource "docker_network" "outer" {
  name = "${local.ws.container}-outer"
  options = {
    "com.docker.network.bridge.name" = local.ws.outer.bridge
    # It also has the engine pass traffic within a bridge through the firewall.
    "com.docker.network.bridge.enable_icc" = "false"
  }

  ipam_config {
    subnet = local.ws.outer.subnet
  }

  dynamic "labels" {
    for_each = local.ws.labels
    content {
      label = labels.key
      value = labels.value
    }
  }

  lifecycle {
    ignore_changes = [options, ipam_config]
  }
}

resource "docker_container" "proxy" {
  name          = "${local.ws.container}-proxy"
  image         = docker_image.built["proxy"].image_id
  init          = true
  restart       = "unless-stopped"
  memory        = 256
  memory_swap   = 256
  security_opts = ["no-new-privileges"]
  sysctls       = merge(local.no_ipv6, { "net.ipv4.ip_forward" = "0" })
  log_driver    = "json-file"
  log_opts      = local.log_size

  capabilities {
    drop = ["ALL"]
  }

  networks_advanced {
    name = docker_network.outer.name
  }

  networks_advanced {
    name         = docker_network.inner.name
    ipv4_address = local.ws.inner.proxy
  }

  dynamic "upload" {
    for_each = ["first", "second"]
    content {
      file    = "/etc/squid/${upload.value}.conf"
      content = templatefile("${path.module}/squid.conf.tftpl", merge(local.ws, { role = upload.value }))
    }
  }

  dynamic "labels" {
    for_each = local.ws.labels
    content {
      label = labels.key
      value = labels.value
    }
  }
}

# The provider has no limit on processes, so Beckon sets that with `docker update`.
resource "docker_container" "agents" {
  name          = local.ws.container
  hostname      = local.ws.name
  image         = docker_image.built["image"].image_id
  user          = "1000:1000"
  init          = true
  restart       = "unless-stopped"
  memory        = local.ws.memory_mb
  memory_swap   = local.ws.memory_mb
  cpu_period    = 100000
  cpu_quota     = floor(local.ws.cpus * 100000)
  security_opts = ["no-new-privileges"]
  sysctls       = local.no_ipv6
  log_driver    = "json-file"
  log_opts      = local.log_size
  tmpfs         = { "/run/secrets" = "size=4m,mode=0700,uid=1000,gid=1000" }

  # Nothing listens there. With the host's name server, the engine would carry questions out, and data in them.
  dns = ["127.0.0.1"]
  # Older engines leave a question unanswered, for which a program would wait 20 seconds.
  dns_opts = ["timeout:1", "attempts:1"]

  env = [
    "http_proxy=${local.proxy}",
    "https_proxy=${local.proxy}",
    "no_proxy=${local.loopback}",
    "HTTP_PROXY=${local.proxy}",
    "HTTPS_PROXY=${local.proxy}",
    "NO_PROXY=${local.loopback}",
    "NODE_USE_ENV_PROXY=1",
  ]

  capabilities {
    drop = ["ALL"]
  }

  host {
    host = "proxy"
    ip   = local.ws.inner.proxy
  }

  networks_advanced {
    name         = docker_network.inner.name
    ipv4_address = local.ws.inner.agents
  }

  volumes {
    volume_name    = docker_volume.home.name
    container_path = "/home/agent"
  }

  dynamic "labels" {
    for_each = local.ws.labels
    content {
      label = labels.key
      value = labels.value
    }
  }
}
