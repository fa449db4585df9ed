variable "account" {
  description = "The compartment's OCID."
  type        = string
}
