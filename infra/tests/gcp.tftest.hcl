# Run in an exported bundle, against the plan.json that it came from. expected.json is that plan's entry for the site.
mock_provider "google" {
  mock_data "google_compute_zones" {
    defaults = {
      names = ["europe-west1-d", "europe-west1-b", "europe-west1-c"]
    }
  }
}

variables {
  account = "popcorn-test"
}

run "the_plan_is_what_is_built" {
  module {
    source = "./modules/site"
  }

  assert {
    condition = {
      for id, machine in google_compute_instance.machine :
      id => "${machine.machine_type}${length(machine.scratch_disk) == 0 ? "" : "+${length(machine.scratch_disk)}lssd"}"
    } == { for machine in jsondecode(file("expected.json")).machines : machine.id => machine.type }
    error_message = "The machines or their local SSDs differ from the plan's."
  }

  assert {
    condition = alltrue([
      for machine in jsondecode(file("expected.json")).machines :
      endswith(google_compute_instance.machine[machine.id].boot_disk[0].initialize_params[0].image, one([for type in jsondecode(file("expected.json")).machine_types : type.arch if type.name == machine.type]))
    ])
    error_message = "An image is not for its machine's architecture."
  }

  assert {
    condition     = alltrue([for machine in google_compute_instance.machine : machine.shielded_instance_config[0].enable_secure_boot && join(",", machine.service_account[*].email) == join(",", google_service_account.reader[*].email) && machine.labels.popcorn-plan == var.plan.id])
    error_message = "A machine is not shielded, has another identity than the reader of its bucket, or lacks the plan's id."
  }

  assert {
    condition     = { for rule in google_compute_firewall.allow : join(",", one(rule.allow).ports) => join(",", rule.source_ranges) } == { "22" = "203.0.113.7/32", "8443" = "0.0.0.0/0", "9464" = "10.80.0.0/16" }
    error_message = "The firewall is open on other ports or ranges."
  }

  assert {
    condition     = join(",", google_storage_bucket.library[*].public_access_prevention) == (var.plan.name == "keyserver" ? "" : "enforced")
    error_message = "A domain has one private bucket, and the key server has none."
  }

  assert {
    condition     = keys(output.inventory.popcorn.hosts) == keys(google_compute_address.machine)
    error_message = "The inventory differs from the machines."
  }

  assert {
    condition = alltrue([
      for id, machine in google_compute_instance.machine :
      distinct([google_compute_address.machine[id].network_tier, machine.network_interface[0].access_config[0].network_tier]) == tolist([upper(jsondecode(file("expected.json")).site.network)])
    ])
    error_message = "Traffic would not go by the tier that was priced."
  }

  assert {
    condition     = alltrue([for id, machine in google_compute_instance.machine : endswith(output.inventory.popcorn.hosts[id].ansible_ssh_common_args, machine.instance_id)])
    error_message = "A replaced machine would be locked out of SSH."
  }

  assert {
    condition     = alltrue([for machine in google_compute_instance.machine : machine.zone == "europe-west1-b"])
    error_message = "A machine is not in the first zone that the region has."
  }

  assert {
    condition     = alltrue([for bucket in google_storage_bucket.library : bucket.soft_delete_policy[0].retention_duration_seconds == 0])
    error_message = "Deleted slices would still be billed."
  }
}

run "only_the_largest_z3_terminates" {
  command = plan

  module {
    source = "./modules/site"
  }

  variables {
    plan = {
      id = "z3", name = "z3", role = "objects", region = "us-central1", service_port = 8443, admin_port = 9464
      machines = {
        small = { instance_type = "z3-highmem-8-highlssd", arch = "amd64", added_ssds = 0, storage_bytes = 3000 * 1073741824 }
        edge  = { instance_type = "z3-highmem-44-highlssd", arch = "amd64", added_ssds = 0, storage_bytes = 18000 * 1073741824 }
        large = { instance_type = "z3-highmem-88-highlssd", arch = "amd64", added_ssds = 0, storage_bytes = 36000 * 1073741824 }
      }
    }
  }

  assert {
    condition     = { for id, machine in google_compute_instance.machine : id => machine.scheduling[0].on_host_maintenance } == { small = "MIGRATE", edge = "MIGRATE", large = "TERMINATE" }
    error_message = "Compute Engine would refuse a Z3's maintenance policy."
  }
}
