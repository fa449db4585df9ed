provider "aws" {
  region = var.plan.region
}

# The credentials name it.
locals {
  account = null
}
