# A domain's bucket. The key server has none.
# Its S3 interface takes only a user's Customer Secret Key, which is made by hand so that no state holds it.

data "oci_objectstorage_namespace" "tenancy" {
  compartment_id = var.account
}

resource "oci_objectstorage_bucket" "library" {
  count          = local.stores
  compartment_id = var.account
  namespace      = data.oci_objectstorage_namespace.tenancy.namespace
  name           = "popcorn-${substr(sha256("${var.account}/${var.plan.name}"), 0, 24)}"
  access_type    = "NoPublicAccess"
  versioning     = "Disabled"
  freeform_tags  = local.tags
}

# The parts of a killed upload are billed until they are aborted. Oracle takes this rule only once a policy lets its storage
# service act in the compartment. Policies are written in the tenancy's home region, so the bundle's README asks for that one.
resource "oci_objectstorage_object_lifecycle_policy" "library" {
  count     = local.stores
  namespace = data.oci_objectstorage_namespace.tenancy.namespace
  bucket    = oci_objectstorage_bucket.library[0].name

  rules {
    name        = "abort-unfinished-uploads"
    target      = "multipart-uploads"
    action      = "ABORT"
    time_amount = 7
    time_unit   = "DAYS"
    is_enabled  = true
  }
}
