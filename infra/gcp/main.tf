terraform {
  required_version = ">= 1.9"
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "~> 7.0"
    }
  }
}

provider "google" {
  project = var.project
  region  = var.plan.region
}

module "site" {
  source = "./modules/site"

  plan           = var.plan
  project        = var.project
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

output "reader" {
  description = "The service account that can only read the bucket. The object servers run as it."
  value       = module.site.reader
}
