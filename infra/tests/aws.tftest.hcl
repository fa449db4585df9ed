# Run in an exported bundle, against the plan.json that it came from. expected.json is that plan's entry for the site.
mock_provider "aws" {}

run "the_plan_is_what_is_built" {
  module {
    source = "./modules/site"
  }

  assert {
    condition     = { for id, machine in aws_instance.machine : id => machine.instance_type } == { for machine in jsondecode(file("expected.json")).machines : machine.id => machine.type }
    error_message = "The machines differ from the plan's."
  }

  assert {
    condition = alltrue([
      for machine in jsondecode(file("expected.json")).machines :
      aws_instance.machine[machine.id].ami == data.aws_ami.ubuntu[one([for type in jsondecode(file("expected.json")).machine_types : type.arch if type.name == machine.type])].id
    ])
    error_message = "An image is not for its machine's architecture."
  }

  assert {
    condition     = alltrue([for machine in aws_instance.machine : machine.metadata_options[0].http_tokens == "required" && machine.root_block_device[0].encrypted && machine.tags.popcorn-plan == var.plan.id])
    error_message = "A machine lacks IMDSv2, an encrypted root disk or the plan's id."
  }

  assert {
    condition     = { for rule in aws_security_group.this.ingress : "${rule.from_port}-${rule.to_port}" => join(",", rule.cidr_blocks) } == { "22-22" = "203.0.113.7/32", "8443-8443" = "0.0.0.0/0", "9464-9464" = "10.80.0.0/16" }
    error_message = "The firewall is open on other ports or ranges."
  }

  assert {
    condition     = length(aws_s3_bucket_public_access_block.library) == (var.plan.name == "keyserver" ? 0 : 1) && length(aws_iam_role.reader) == length(aws_s3_bucket.library)
    error_message = "A domain has one private bucket and its role, and the key server has neither."
  }

  assert {
    condition     = keys(output.inventory.popcorn.hosts) == keys(aws_eip_association.machine)
    error_message = "The inventory differs from the machines."
  }
}

run "ssh_from_anywhere_is_refused" {
  command = plan

  variables {
    ssh_ranges = ["0.0.0.0/0"]
  }

  expect_failures = [var.ssh_ranges]
}

run "a_key_that_ec2_cannot_import_is_refused" {
  command = plan

  module {
    source = "./modules/site"
  }

  variables {
    ssh_public_key = "ecdsa-sha2-nistp256 AAAA test"
  }

  expect_failures = [aws_key_pair.operator]
}
