resource "aws_vpc" "this" {
  cidr_block = "10.80.0.0/16"
  tags       = local.tags
}

# One zone: machines share nothing, and a viewer needs them all anyway.
resource "aws_subnet" "this" {
  vpc_id            = aws_vpc.this.id
  cidr_block        = aws_vpc.this.cidr_block
  availability_zone = coalesce(var.zone, "${var.plan.region}a")
  tags              = local.tags
}

resource "aws_internet_gateway" "this" {
  vpc_id = aws_vpc.this.id
  tags   = local.tags
}

resource "aws_route" "internet" {
  route_table_id         = aws_vpc.this.main_route_table_id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this.id
}

resource "aws_security_group" "this" {
  name_prefix = "${local.prefix}-"
  description = "Popcorn: the service from anywhere, SSH and metrics from named ranges"
  vpc_id      = aws_vpc.this.id
  tags        = local.tags

  dynamic "ingress" {
    for_each = merge({ for port in concat([var.plan.service_port], var.plan.guest_ports, var.plan.web_ports) : port => ["0.0.0.0/0"] }, {
      (var.plan.admin_port) = concat([aws_vpc.this.cidr_block], var.metrics_ranges)
      22                    = var.ssh_ranges
    })
    content {
      protocol    = "tcp"
      from_port   = ingress.key
      to_port     = ingress.key
      cidr_blocks = ingress.value
    }
  }

  # For packages, the bucket, and a relay's pulls.
  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}
