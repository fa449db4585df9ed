# Run in an exported bundle, against the plan.json that it came from. expected.json is that plan's entry for the site.
# OpenTofu wants every attribute of an object that is mocked.
mock_provider "oci" {
  mock_data "oci_identity_availability_domains" {
    defaults = {
      availability_domains = [{ name = "test:AD-1", id = "ad-1", compartment_id = "test" }]
    }
  }

  mock_data "oci_core_images" {
    defaults = {
      images = [{
        id                   = "ubuntu",
        agent_features       = [], base_image_id = "", billable_size_in_gbs = "", compartment_id = "",
        create_image_allowed = false, defined_tags = {}, display_name = "", freeform_tags = {},
        image_source_details = [], instance_id = "", launch_mode = "", launch_options = [], listing_type = "",
        operating_system     = "", operating_system_version = "", size_in_mbs = "", state = "", time_created = ""
      }]
    }
  }

  mock_data "oci_core_private_ips" {
    defaults = {
      private_ips = [{
        id                          = "private",
        availability_domain         = "", cidr_prefix_length = 0, compartment_id = "", defined_tags = {},
        display_name                = "", freeform_tags = {}, hostname_label = "", ip_address = "", ip_state = "",
        ipv4subnet_cidr_at_creation = "", is_primary = false, is_reserved = false, lifetime = "",
        route_table_id              = "", subnet_id = "", time_created = "", vlan_id = "", vnic_id = ""
      }]
    }
  }

  mock_data "oci_objectstorage_namespace" {
    defaults = {
      namespace = "films"
    }
  }
}

variables {
  account = "ocid1.compartment.oc1..test"
}

run "the_plan_is_what_is_built" {
  module {
    source = "./modules/site"
  }

  assert {
    condition = {
      for id, machine in oci_core_instance.machine : id => "${machine.shape}-${machine.shape_config[0].ocpus}"
    } == { for machine in jsondecode(file("expected.json")).machines : machine.id => machine.type }
    error_message = "The machines differ from the plan's."
  }

  assert {
    condition = alltrue([
      for id, machine in oci_core_instance.machine : contains(
        [for type in jsondecode(file("expected.json")).machine_types : [type.vcpus, type.memory_bytes, type.storage_bytes]],
        [2 * machine.shape_config[0].ocpus, 1e9 * machine.shape_config[0].memory_in_gbs, 6.8e12 * machine.shape_config[0].nvmes]
      )
    ])
    error_message = "A shape does not have the processors, memory and disks that were priced."
  }

  assert {
    condition     = alltrue([for machine in oci_core_instance.machine : machine.instance_options[0].are_legacy_imds_endpoints_disabled && machine.source_details[0].source_id == "ubuntu" && machine.freeform_tags.popcorn-plan == var.plan.id])
    error_message = "A machine answers on the old metadata endpoints, or lacks the image or the plan's id."
  }

  assert {
    condition = {
      for rule in oci_core_security_list.this.ingress_security_rules : "${rule.tcp_options[0].min}-${rule.tcp_options[0].max}" => rule.source if rule.protocol == "6"
    } == { "22-22" = "203.0.113.7/32", "8443-8443" = "0.0.0.0/0", "9464-9464" = "10.80.0.0/16" } && oci_core_subnet.this.security_list_ids == toset([oci_core_security_list.this.id])
    error_message = "The firewall is open on other ports or ranges."
  }

  assert {
    condition     = join(",", oci_objectstorage_bucket.library[*].access_type) == (var.plan.name == "keyserver" ? "" : "NoPublicAccess")
    error_message = "A domain has one private bucket, and the key server has none."
  }

  assert {
    condition = join(",", flatten([
      for policy in oci_objectstorage_object_lifecycle_policy.library : [for rule in policy.rules : "${rule.action} ${rule.target}"]
    ])) == (var.plan.name == "keyserver" ? "" : "ABORT multipart-uploads")
    error_message = "A bucket's only rule aborts unfinished uploads."
  }

  assert {
    condition = alltrue([
      for id, machine in oci_core_instance.machine :
      oci_core_public_ip.machine[id].lifetime == "RESERVED" && output.inventory.popcorn.hosts[id].ansible_host == oci_core_public_ip.machine[id].ip_address && endswith(output.inventory.popcorn.hosts[id].ansible_ssh_common_args, machine.id)
    ])
    error_message = "The inventory does not give each machine its lasting address, and an SSH key of its own."
  }

  assert {
    condition     = output.inventory.popcorn.vars.popcorn_store_endpoint == "https://films.compat.objectstorage.eu-frankfurt-1.oraclecloud.com"
    error_message = "The store is not reached through its S3 interface."
  }
}

run "each_kind_of_shape_is_asked_for_as_oracle_takes_it" {
  command = plan

  module {
    source = "./modules/site"
  }

  variables {
    plan = {
      id = "shapes", name = "shapes", role = "objects", region = "eu-frankfurt-1", service_port = 8443, admin_port = 9464
      machines = {
        e4    = { instance_type = "VM.DenseIO.E4.Flex-16", arch = "amd64", added_ssds = 0, storage_bytes = 1 }
        e5    = { instance_type = "VM.DenseIO.E5.Flex-48", arch = "amd64", added_ssds = 0, storage_bytes = 1 }
        metal = { instance_type = "BM.DenseIO.E5.128", arch = "amd64", added_ssds = 0, storage_bytes = 1 }
      }
    }
  }

  assert {
    condition     = [for id in ["e4", "e5"] : [oci_core_instance.machine[id].shape_config[0].memory_in_gbs, oci_core_instance.machine[id].shape_config[0].nvmes]] == [[256, 2], [576, 6]]
    error_message = "A flexible shape has the wrong memory or disks."
  }

  assert {
    condition     = oci_core_instance.machine["metal"].shape == "BM.DenseIO.E5.128"
    error_message = "A bare-metal shape has lost part of its name."
  }
}

run "a_compartments_name_is_refused" {
  command = plan

  variables {
    compartment = "films"
  }

  expect_failures = [var.compartment]
}
