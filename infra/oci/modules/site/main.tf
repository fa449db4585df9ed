locals {
  prefix = "popcorn-${lower(replace(var.plan.name, "/[^A-Za-z0-9]/", "-"))}"
  stores = var.plan.role == "objects" ? 1 : 0
  tags   = { popcorn-plan = var.plan.id, popcorn-site = var.plan.name }

  # The plan's SHAPE.Flex-N is that shape with N OCPUs.
  shapes = { for id, machine in var.plan.machines : id => regex("^(?P<name>.*?)(?:-(?P<ocpus>\\d+))?$", machine.instance_type) }

  # A dense shape comes only in these proportions.
  gb_per_ocpu    = { "VM.DenseIO.E4.Flex" = 16, "VM.DenseIO.E5.Flex" = 12 }
  ocpus_per_disk = 8
}

data "oci_identity_availability_domains" "region" {
  compartment_id = var.account
}

# Asking by shape gives the image for its architecture.
data "oci_core_images" "ubuntu" {
  for_each = toset([for id, machine in var.plan.machines : local.shapes[id].name if !contains(keys(var.images), machine.arch)])

  compartment_id           = var.account
  operating_system         = "Canonical Ubuntu"
  operating_system_version = "24.04"
  shape                    = each.key
  sort_by                  = "TIMECREATED"
  sort_order               = "DESC"
}

# NVMe cannot be resized. An object server holds nothing that it cannot pull again.
resource "terraform_data" "shape" {
  for_each = var.plan.machines

  input = var.plan.role == "objects" ? each.value.instance_type : "never replaced"
}

resource "oci_core_instance" "machine" {
  for_each = var.plan.machines

  compartment_id      = var.account
  availability_domain = coalesce(var.zone, data.oci_identity_availability_domains.region.availability_domains[0].name)
  display_name        = "popcorn-${each.key}"
  shape               = local.shapes[each.key].name
  metadata            = { ssh_authorized_keys = trimspace(var.ssh_public_key) }
  freeform_tags       = local.tags

  dynamic "shape_config" {
    for_each = compact([local.shapes[each.key].ocpus])
    content {
      ocpus         = shape_config.value
      memory_in_gbs = try(shape_config.value * local.gb_per_ocpu[local.shapes[each.key].name], null)
      nvmes         = contains(keys(local.gb_per_ocpu), local.shapes[each.key].name) ? shape_config.value / local.ocpus_per_disk : null
    }
  }

  source_details {
    source_type             = "image"
    source_id               = try(var.images[each.value.arch], data.oci_core_images.ubuntu[local.shapes[each.key].name].images[0].id)
    boot_volume_size_in_gbs = 50
  }

  # A reserved address cannot be given to an interface that has one of its own.
  create_vnic_details {
    subnet_id        = oci_core_subnet.this.id
    assign_public_ip = false
  }

  instance_options {
    are_legacy_imds_endpoints_disabled = true
  }

  # Neither a newer image, nor the reserved address, nor another availability domain may replace a machine that is serving.
  lifecycle {
    ignore_changes       = [source_details[0].source_id, create_vnic_details[0].assign_public_ip, availability_domain]
    replace_triggered_by = [terraform_data.shape[each.key]]
  }
}

data "oci_core_private_ips" "machine" {
  for_each = var.plan.machines

  subnet_id  = oci_core_subnet.this.id
  ip_address = oci_core_instance.machine[each.key].private_ip
}

# It outlasts its machine, so viewers' configurations do too.
resource "oci_core_public_ip" "machine" {
  for_each = var.plan.machines

  compartment_id = var.account
  display_name   = "popcorn-${each.key}"
  lifetime       = "RESERVED"
  private_ip_id  = data.oci_core_private_ips.machine[each.key].private_ips[0].id
  freeform_tags  = local.tags
}
