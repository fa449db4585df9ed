locals {
  prefix = "popcorn-${lower(replace(var.plan.name, "/[^A-Za-z0-9]/", "-"))}"
  stores = var.plan.role == "objects" ? 1 : 0
  tags   = { popcorn-plan = var.plan.id, popcorn-site = var.plan.name }
}

data "aws_ami" "ubuntu" {
  for_each    = setsubtract([for machine in var.plan.machines : machine.arch], keys(var.images))
  most_recent = true
  owners      = ["099720109477"] # Canonical

  filter {
    name   = "name"
    values = ["ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-${each.key}-server-*"]
  }
}

resource "aws_key_pair" "operator" {
  key_name_prefix = "${local.prefix}-"
  public_key      = trimspace(var.ssh_public_key)
  tags            = local.tags

  lifecycle {
    precondition {
      condition     = can(regex("^ssh-(ed25519|rsa) ", var.ssh_public_key))
      error_message = "EC2 takes only Ed25519 and RSA keys. Make one with: ssh-keygen -t ed25519"
    }
  }
}

# NVMe instance storage comes with the type, and needs no mapping.
resource "aws_instance" "machine" {
  for_each = var.plan.machines

  instance_type          = each.value.instance_type
  ami                    = try(var.images[each.value.arch], data.aws_ami.ubuntu[each.value.arch].id)
  subnet_id              = aws_subnet.this.id
  vpc_security_group_ids = [aws_security_group.this.id]
  key_name               = aws_key_pair.operator.key_name
  iam_instance_profile   = one(aws_iam_instance_profile.reader[*].name)
  tags                   = merge(local.tags, { Name = "popcorn-${each.key}" })

  metadata_options {
    http_endpoint               = "enabled"
    http_tokens                 = "required"
    http_put_response_hop_limit = 1
  }

  root_block_device {
    volume_type = "gp3"
    volume_size = 30
    encrypted   = true
  }

  # A newer image must not replace a machine that is serving, or a key server's counts with it.
  lifecycle {
    ignore_changes = [ami]
  }

  # Addresses come first, so that too small a quota of them fails before any machine is billed.
  depends_on = [aws_eip.machine]
}

resource "aws_eip" "machine" {
  for_each = var.plan.machines

  domain     = "vpc"
  tags       = merge(local.tags, { Name = "popcorn-${each.key}" })
  depends_on = [aws_internet_gateway.this]
}

resource "aws_eip_association" "machine" {
  for_each = var.plan.machines

  allocation_id = aws_eip.machine[each.key].id
  instance_id   = aws_instance.machine[each.key].id
}
