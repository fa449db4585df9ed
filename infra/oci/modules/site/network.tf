locals {
  network = "10.80.0.0/16"
  open = concat(
    [for port in concat([var.plan.service_port], var.plan.guest_ports, var.plan.web_ports) : { port = port, range = "0.0.0.0/0" }],
    [for range in concat([local.network], var.metrics_ranges) : { port = var.plan.admin_port, range = range }],
    [for range in var.ssh_ranges : { port = 22, range = range }],
  )
}

resource "oci_core_vcn" "this" {
  compartment_id = var.account
  display_name   = local.prefix
  cidr_blocks    = [local.network]
  freeform_tags  = local.tags
}

resource "oci_core_internet_gateway" "this" {
  compartment_id = var.account
  vcn_id         = oci_core_vcn.this.id
  freeform_tags  = local.tags
}

resource "oci_core_route_table" "this" {
  compartment_id = var.account
  vcn_id         = oci_core_vcn.this.id
  freeform_tags  = local.tags

  route_rules {
    destination       = "0.0.0.0/0"
    network_entity_id = oci_core_internet_gateway.this.id
  }
}

# In place of the network's default list, which opens SSH to everyone.
resource "oci_core_security_list" "this" {
  compartment_id = var.account
  vcn_id         = oci_core_vcn.this.id
  freeform_tags  = local.tags

  dynamic "ingress_security_rules" {
    for_each = local.open
    content {
      protocol = "6" # TCP
      source   = ingress_security_rules.value.range
      tcp_options {
        min = ingress_security_rules.value.port
        max = ingress_security_rules.value.port
      }
    }
  }

  # Machines use jumbo frames, and must hear when a path to a viewer cannot carry them.
  ingress_security_rules {
    protocol = "1" # ICMP
    source   = "0.0.0.0/0"
    icmp_options {
      type = 3
      code = 4
    }
  }

  # For packages, the bucket, and a relay's pulls.
  egress_security_rules {
    protocol    = "all"
    destination = "0.0.0.0/0"
  }
}

resource "oci_core_subnet" "this" {
  compartment_id    = var.account
  vcn_id            = oci_core_vcn.this.id
  cidr_block        = local.network
  route_table_id    = oci_core_route_table.this.id
  security_list_ids = [oci_core_security_list.this.id]
  freeform_tags     = local.tags
}
