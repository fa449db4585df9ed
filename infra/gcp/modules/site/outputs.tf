output "inventory" {
  description = "The machines and the bucket, as an Ansible inventory."
  value = {
    popcorn = {
      hosts = {
        for id, machine in google_compute_instance.machine : id => {
          ansible_host            = google_compute_address.machine[id].address
          popcorn_private_address = machine.network_interface[0].network_ip
          # A replacement keeps the name and the address, and has a new SSH key.
          ansible_ssh_common_args = "-o HostKeyAlias=${machine.instance_id}"
        }
      }
      vars = {
        ansible_user           = "popcorn-admin"
        popcorn_store          = join("", formatlist("s3://%s", google_storage_bucket.library[*].name))
        popcorn_store_endpoint = "https://storage.googleapis.com"
        popcorn_store_region   = "auto"
      }
    }
  }
}

output "reader" {
  description = "The service account that can only read the bucket."
  value       = one(google_service_account.reader[*].email)
}
