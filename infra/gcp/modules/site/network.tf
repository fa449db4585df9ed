resource "google_compute_network" "this" {
  name                    = local.prefix
  auto_create_subnetworks = false
  depends_on              = [google_project_service.needed]
}

resource "google_compute_subnetwork" "this" {
  name          = local.prefix
  network       = google_compute_network.this.id
  region        = var.plan.region
  ip_cidr_range = "10.80.0.0/16"
}

resource "google_compute_firewall" "allow" {
  for_each = merge({ for port in var.plan.guest_ports : "guest-${port}" => { port = port, ranges = ["0.0.0.0/0"] } }, { for port in var.plan.web_ports : "web-${port}" => { port = port, ranges = ["0.0.0.0/0"] } }, {
    service = { port = var.plan.service_port, ranges = ["0.0.0.0/0"] }
    metrics = { port = var.plan.admin_port, ranges = concat([google_compute_subnetwork.this.ip_cidr_range], var.metrics_ranges) }
    ssh     = { port = 22, ranges = var.ssh_ranges }
  })

  name          = "${local.prefix}-${each.key}"
  network       = google_compute_network.this.id
  source_ranges = each.value.ranges

  allow {
    protocol = "tcp"
    ports    = [each.value.port]
  }
}
