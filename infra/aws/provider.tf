provider "aws" {
  region = var.plan.region
}
