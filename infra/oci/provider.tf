provider "oci" {
  region = var.plan.region
}
