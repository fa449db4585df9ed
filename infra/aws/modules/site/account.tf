# tflint-ignore: terraform_unused_declarations
variable "account" {
  description = "What other clouds need to be told. Here the credentials name it."
  type        = string
  default     = null
}
