variable "plan" {
  description = "This operator's part of the plan, from terraform.tfvars.json. Change it by exporting again."
  type = object({
    id           = string
    name         = string
    role         = string
    region       = string
    network      = optional(string)
    service_port = number
    admin_port   = number
    guest_ports  = optional(list(number), [])
    web_ports    = optional(list(number), [])
    machines = map(object({
      instance_type = string
      arch          = string
      added_ssds    = number
      storage_bytes = number
    }))
  })
}

variable "ssh_public_key" {
  description = "The public key that Ansible logs in with. No other domain may use the same one."
  type        = string

  validation {
    condition     = can(regex("^(ssh|ecdsa)-[a-z0-9-]+ [A-Za-z0-9+/=]+( [^\\n]*)?\\n?$", var.ssh_public_key))
    error_message = "Give one OpenSSH public key, such as the line in id_ed25519.pub, and never the private half."
  }
}

variable "ssh_ranges" {
  description = "The IPv4 ranges that may reach SSH."
  type        = list(string)

  validation {
    condition     = length(var.ssh_ranges) > 0 && alltrue([for range in var.ssh_ranges : can(cidrnetmask(range)) && !endswith(range, "/0")])
    error_message = "Name at least one range such as 203.0.113.7/32, and not the whole internet."
  }
}

variable "metrics_ranges" {
  description = "The IPv4 ranges, beyond the machines' own network, that may reach health and metrics."
  type        = list(string)
  default     = []

  validation {
    condition     = alltrue([for range in var.metrics_ranges : can(cidrnetmask(range)) && !endswith(range, "/0")])
    error_message = "Name ranges such as 203.0.113.0/24, and not the whole internet."
  }
}

variable "zone" {
  description = "A zone that offers the plan's machine types. The default is the first that the region has. On Oracle Cloud it is an availability domain. There and on Google Cloud, machines that exist stay where they are."
  type        = string
  default     = null
}

variable "images" {
  description = "Images by architecture (amd64, arm64), in place of Ubuntu 24.04."
  type        = map(string)
  default     = {}
}
