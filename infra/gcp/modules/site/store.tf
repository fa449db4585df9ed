# A domain's bucket, and an account that can only read it. The key server has neither.

resource "google_storage_bucket" "library" {
  count                       = local.stores
  name                        = "popcorn-${substr(sha256("${var.account}/${var.plan.name}"), 0, 24)}"
  location                    = var.plan.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  # It holds only a copy of what the distributor handed over.
  force_destroy = true
  labels        = local.labels
  depends_on    = [google_project_service.needed]

  # Otherwise what is pruned or destroyed is billed for another week.
  soft_delete_policy {
    retention_duration_seconds = 0
  }

  # The parts of an upload that was killed are billed, and no listing shows them.
  lifecycle_rule {
    action {
      type = "AbortIncompleteMultipartUpload"
    }
    condition {
      age = 7
    }
  }
}

resource "google_service_account" "reader" {
  count        = local.stores
  account_id   = "${substr(local.prefix, 0, 23)}-reader"
  display_name = "Reads the Popcorn library"
  depends_on   = [google_project_service.needed]
}

resource "google_storage_bucket_iam_member" "reader" {
  count  = local.stores
  bucket = google_storage_bucket.library[0].name
  role   = "roles/storage.objectViewer"
  member = "serviceAccount:${google_service_account.reader[0].email}"
}
