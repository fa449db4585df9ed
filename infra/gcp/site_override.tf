# Terraform merges this into the block in main.tf.
module "site" {
  project = var.project
}
