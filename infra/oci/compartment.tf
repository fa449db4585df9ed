variable "compartment" {
  description = "The OCID of a compartment, in a tenancy that no other domain's operator can reach."
  type        = string

  validation {
    condition     = can(regex("^ocid1\\.(compartment|tenancy)\\.", var.compartment))
    error_message = "Give the compartment's OCID, which begins with ocid1.compartment, and not its name."
  }
}
