locals {
  prefix = "popcorn-${trim(lower(replace(var.plan.name, "/[^A-Za-z0-9]/", "-")), "-")}"
  stores = var.plan.role == "objects" ? 1 : 0
  labels = { popcorn-plan = var.plan.id, popcorn-site = local.prefix }
  names  = { for id, machine in var.plan.machines : id => "popcorn-${lower(replace(id, "/[^A-Za-z0-9]/", "-"))}" }
  series = { for id, machine in var.plan.machines : id => split("-", machine.instance_type)[0] }
}

resource "google_compute_address" "machine" {
  for_each = var.plan.machines

  name   = local.names[each.key]
  region = var.plan.region
  labels = local.labels
}

# No service account is attached, so a machine can do nothing in the project.
resource "google_compute_instance" "machine" {
  for_each = var.plan.machines

  name         = local.names[each.key]
  machine_type = each.value.instance_type
  zone         = coalesce(var.zone, "${var.plan.region}-a")
  labels       = local.labels

  metadata = {
    ssh-keys               = "popcorn-admin:${trimspace(var.ssh_public_key)}"
    block-project-ssh-keys = "true"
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
      nat_ip = google_compute_address.machine[each.key].address
    }
  }

  # The larger Z3 types cannot migrate while running.
  scheduling {
    on_host_maintenance = local.series[each.key] == "z3" ? "TERMINATE" : "MIGRATE"
    automatic_restart   = true
  }

  shielded_instance_config {
    enable_secure_boot          = true
    enable_vtpm                 = true
    enable_integrity_monitoring = true
  }

  # Neither a newer image nor the SSDs that a type brings may replace a machine that is serving.
  lifecycle {
    ignore_changes = [boot_disk[0].initialize_params[0].image, scratch_disk]
  }
}
