output "inventory" {
  description = "The machines and the bucket, as an Ansible inventory."
  value = {
    popcorn = {
      hosts = {
        for id, machine in aws_instance.machine : id => {
          ansible_host            = aws_eip.machine[id].public_ip
          popcorn_private_address = machine.private_ip
          # A replacement keeps the address, and has a new SSH key.
          ansible_ssh_common_args = "-o HostKeyAlias=${machine.id}"
        }
      }
      vars = {
        ansible_user          = "ubuntu"
        popcorn_store         = join("", formatlist("s3://%s", aws_s3_bucket.library[*].id))
        popcorn_store_region  = var.plan.region
        popcorn_instance_role = true
      }
    }
  }
}
