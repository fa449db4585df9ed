variable "account" {
  description = "The project."
  type        = string
}
