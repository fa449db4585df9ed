output "inventory" {
  description = "The machines and the bucket, as an Ansible inventory."
  value = {
    popcorn = {
      hosts = {
        for id, machine in oci_core_instance.machine : id => {
          ansible_host            = oci_core_public_ip.machine[id].ip_address
          popcorn_private_address = machine.private_ip
          # A replacement keeps the address, and has a new SSH key.
          ansible_ssh_common_args = "-o HostKeyAlias=${machine.id}"
        }
      }
      vars = {
        ansible_user           = "ubuntu"
        popcorn_store          = join("", formatlist("s3://%s", oci_objectstorage_bucket.library[*].name))
        popcorn_store_endpoint = "https://${data.oci_objectstorage_namespace.tenancy.namespace}.compat.objectstorage.${var.plan.region}.oraclecloud.com"
        popcorn_store_region   = var.plan.region
      }
    }
  }
}
