# A domain's bucket. The key server has none.
# Its S3 interface takes only a user's Customer Secret Key, which is made by hand so that no state holds it.

data "oci_objectstorage_namespace" "tenancy" {
  compartment_id = var.compartment
}

resource "oci_objectstorage_bucket" "library" {
  count          = local.stores
  compartment_id = var.compartment
  namespace      = data.oci_objectstorage_namespace.tenancy.namespace
  name           = "popcorn-${substr(sha256("${var.compartment}/${var.plan.name}"), 0, 24)}"
  access_type    = "NoPublicAccess"
  versioning     = "Disabled"
  freeform_tags  = local.tags
}
