provider "google" {
  project = var.project
  region  = var.plan.region
}

output "reader" {
  description = "The service account that can only read the bucket. The object servers run as it."
  value       = module.site.reader
}

locals {
  account = var.project
}
