provider "oci" {
  region = var.plan.region
}

locals {
  account = var.compartment
}
