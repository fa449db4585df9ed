locals {
  prefix = "popcorn-${trim(lower(replace(var.plan.name, "/[^A-Za-z0-9]/", "-")), "-")}"
  stores = var.plan.role == "objects" ? 1 : 0
  labels = { popcorn-plan = var.plan.id, popcorn-site = local.prefix }
  names  = { for id, machine in var.plan.machines : id => "popcorn-${lower(replace(id, "/[^A-Za-z0-9]/", "-"))}" }
  series = { for id, machine in var.plan.machines : id => split("-", machine.instance_type)[0] }
  tier   = upper(coalesce(var.plan.network, "premium"))
}

# A new project has none of these switched on.
resource "google_project_service" "needed" {
  for_each = toset(["compute.googleapis.com", "iam.googleapis.com", "storage.googleapis.com"])

  service            = each.key
  disable_on_destroy = false
}

# Not every region has a zone "a". The project is named through its service, so that this is read once that is on.
data "google_compute_zones" "region" {
  project = google_project_service.needed["compute.googleapis.com"].project
  region  = var.plan.region
}

# A machine with local SSD cannot be stopped to change its type. An object server holds nothing that it cannot pull again.
resource "terraform_data" "shape" {
  for_each = var.plan.machines

  input = var.plan.role == "objects" ? "${each.value.instance_type}+${each.value.added_ssds}" : "never replaced"
}

resource "google_compute_address" "machine" {
  for_each = var.plan.machines

  name         = local.names[each.key]
  region       = var.plan.region
  network_tier = local.tier
  labels       = local.labels

  depends_on = [google_project_service.needed]
}

resource "google_compute_instance" "machine" {
  for_each = var.plan.machines

  name         = local.names[each.key]
  machine_type = each.value.instance_type
  zone         = coalesce(var.zone, sort(data.google_compute_zones.region.names)[0])
  labels       = local.labels

  allow_stopping_for_update = var.plan.role != "objects"

  metadata = {
    ssh-keys               = "popcorn-admin:${trimspace(var.ssh_public_key)}"
    block-project-ssh-keys = "true"
    # OS Login, if the project has it on, would ignore the key above.
    enable-oslogin = "FALSE"
  }

  boot_disk {
    initialize_params {
      image = lookup(var.images, each.value.arch, "ubuntu-os-cloud/ubuntu-2404-lts-${each.value.arch}")
      size  = 30
      # Fourth-generation series take only Hyperdisk.
      type = can(regex("^[a-z]4", local.series[each.key])) ? "hyperdisk-balanced" : "pd-balanced"
    }
  }

  # Third-generation series and later bring their local SSDs with them.
  dynamic "scratch_disk" {
    for_each = range(each.value.added_ssds)
    content {
      interface = "NVME"
    }
  }

  network_interface {
    subnetwork = google_compute_subnetwork.this.id
    nic_type   = "GVNIC"

    access_config {
      nat_ip       = google_compute_address.machine[each.key].address
      network_tier = local.tier
    }
  }

  # An object server can read its bucket and nothing else. A key server has no identity.
  dynamic "service_account" {
    for_each = google_service_account.reader
    content {
      email  = service_account.value.email
      scopes = ["https://www.googleapis.com/auth/devstorage.read_only"]
    }
  }

  # A Z3 has no choice: it must terminate above 18,000 GiB of SSD, and migrate otherwise.
  scheduling {
    on_host_maintenance = local.series[each.key] == "z3" && each.value.storage_bytes > 18000 * pow(2, 30) ? "TERMINATE" : "MIGRATE"
    automatic_restart   = true
  }

  shielded_instance_config {
    enable_secure_boot          = true
    enable_vtpm                 = true
    enable_integrity_monitoring = true
  }

  # Neither a newer image, nor the SSDs that a type brings, nor a zone that the region gains may replace a machine that is serving.
  # One with local SSD cannot be stopped to be given an identity, so one that was made without keeps to its HMAC key.
  lifecycle {
    ignore_changes       = [boot_disk[0].initialize_params[0].image, scratch_disk, zone, service_account]
    replace_triggered_by = [terraform_data.shape[each.key]]
  }
}
