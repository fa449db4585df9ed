# Terraform merges this into the block in main.tf.
module "site" {
  compartment = var.compartment
}
