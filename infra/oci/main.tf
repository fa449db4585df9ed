terraform {
  required_version = ">= 1.9"
  required_providers {
    oci = {
      source  = "oracle/oci"
      version = "~> 8.0"
    }
  }
}

provider "oci" {
  region = var.plan.region
}

module "site" {
  source = "./modules/site"

  plan           = var.plan
  compartment    = var.compartment
  ssh_public_key = var.ssh_public_key
  ssh_ranges     = var.ssh_ranges
  metrics_ranges = var.metrics_ranges
  zone           = var.zone
  images         = var.images
}

output "inventory" {
  description = "For Ansible: terraform output -json inventory > inventory.json"
  value       = module.site.inventory
}
