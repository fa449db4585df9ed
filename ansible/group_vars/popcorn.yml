popcorn_bundle: "{{ playbook_dir | dirname }}"
popcorn_plan: "{{ (lookup('file', popcorn_bundle ~ '/terraform.tfvars.json') | from_json).plan }}"
popcorn_machine: "{{ popcorn_plan.machines[inventory_hostname] }}"
popcorn_keys: "{{ popcorn_plan.role == 'keys' }}"
popcorn_key_endpoint: >-
  {{ 'endpoints/keyserver.json' if (popcorn_bundle ~ '/endpoints/keyserver.json') is file else '../keyserver/endpoint.json' }}
popcorn_pulls_revocations: "{{ popcorn_plan.keyed and not popcorn_keys }}"
popcorn_uses_seal: "{{ popcorn_keys or popcorn_plan.homomorphic | default(false) }}"

# The name of the unit, its user and its folders. A key server on a domain's machine keeps apart from the object server there.
popcorn_service: "{{ 'popcorn-keys' if popcorn_plan.supply == 'guest' else 'popcorn' }}"

# Slices can be pulled again, and live on local NVMe. Keys, counts and revocations cannot, and live on the root disk.
popcorn_data: "{{ '/var/lib/' ~ popcorn_service if popcorn_keys else '/srv/popcorn' }}"

# What popcorn-disks is to stripe on this machine: the disks that the operator lists, or else those that it can find.
popcorn_found_disks: >-
  {{ ['--free-space'] if popcorn_machine.stripes_free_space
     else {'aws': ['--cloud'], 'gcp': ['--cloud'], 'oci': ['--every-nvme']}.get(popcorn_plan.provider, []) }}
popcorn_stripe: >-
  {{ popcorn_disks.get(inventory_hostname, popcorn_disks.get(popcorn_machine.model, popcorn_found_disks))
     if popcorn_disks | default([]) is mapping else popcorn_disks | default(popcorn_found_disks) }}

popcorn_admin_address: "{{ popcorn_private_address | default(ansible_host if popcorn_prometheus | default(false) else '127.0.0.1') }}"
popcorn_admin: "http://{{ popcorn_admin_address }}:{{ popcorn_plan.admin_port }}"

# The command on the operator's own computer.
popcorn_command: popcorn

popcorn_store_options: >-
  {{ ['--store=' ~ popcorn_store | default(''), '--region=' ~ popcorn_store_region | default('us-east-1')]
     + (['--endpoint=' ~ popcorn_store_endpoint] if popcorn_store_endpoint is defined else [])
     + (['--google-credentials'] if popcorn_plan.provider == 'gcp' and popcorn_store_access_key is not defined else []) }}

# One machine with no bucket is sent each library over SSH.
popcorn_direct: >-
  {{ not popcorn_keys and popcorn_plan.supply != 'terraform' and popcorn_plan.machines | length == 1 and popcorn_store is not defined }}

popcorn_web: "{{ popcorn_plan.web is not none }}"
popcorn_by_acme: "{{ popcorn_web and popcorn_web_certificate is not defined }}"
popcorn_lets_encrypt: https://acme-v02.api.letsencrypt.org/directory

# What browsers call this machine. A key server that shares one has its name and its certificate.
popcorn_web_id: "{{ popcorn_machine.host or inventory_hostname }}"
popcorn_web_name: "{{ popcorn_web_names | default(ansible_host) | replace('{id}', popcorn_web_id) | lower }}"
