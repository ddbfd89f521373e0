# Set these two under `workspaces.variables` in config.yaml, as you do any that you add.

variable "base_image" {
  description = "A Debian or Ubuntu image with Node 20 or later."
  type        = string
  default     = "node:22-bookworm-slim"
}

variable "install" {
  description = "False for a base image that has all the programs already."
  type        = bool
  default     = true
}

# Beckon sets this one.

variable "workspace" {
  type = object({
    name = string
    # The name of the agents' container. That of the proxy's has "-proxy" after it.
    container = string
    # Beckon finds by them what belongs to the workspace.
    labels    = map(string)
    memory_mb = number
    cpus      = number
    # As Squid reads them: a dot at the start includes the subdomains.
    allowed_domains = list(string)
    # Private networks to which an allowed domain may lead.
    allowed_networks = list(string)
    # The firewall knows the two networks by their bridges' names.
    inner   = object({ bridge = string, subnet = string, gateway = string, proxy = string, agents = string })
    outer   = object({ bridge = string, subnet = string })
    subnets = string
  })
}
