variable "project" {
  description = "A Google Cloud project that no other domain's operator can reach."
  type        = string
}
