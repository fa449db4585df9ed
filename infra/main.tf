# The root of every cloud's bundle. What differs between clouds is in provider.tf and modules/site.
module "site" {
  source = "./modules/site"

  plan           = var.plan
  account        = local.account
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
