# Checks the settings against the plan and the library, before anything is bought: -e library=FOLDER -e faults=FILE
# Where there is neither Terraform nor a list of hosts, it writes the inventory.
- name: Preflight
  hosts: localhost
  connection: local
  become: false
  vars_files: [group_vars/popcorn.yml, ../settings.yml]
  vars:
    popcorn_manifest: "{{ lookup('file', library ~ '/public/manifest.json') | from_json }}"
    popcorn_placed: >-
      {{ popcorn_manifest.keyservers if popcorn_keys else popcorn_manifest.collections | default([popcorn_manifest])
         | map(attribute='domains') | flatten | selectattr('name', 'eq', popcorn_plan.name) | map(attribute='placement') | flatten | unique }}
    popcorn_own_store: "{{ not popcorn_keys and not popcorn_direct and popcorn_plan.provider not in ['aws', 'gcp'] }}"
    popcorn_host_bundle: "{{ popcorn_bundle | dirname }}/{{ popcorn_plan.host_domain }}"
    popcorn_addresses: "{{ lookup('file', popcorn_bundle ~ '/addresses.yml') | from_yaml or {} if popcorn_plan.supply == 'order' else {} }}"
    popcorn_unaddressed: >-
      {{ popcorn_plan.machines | reject('in', popcorn_addresses | dict2items | selectattr('value', 'string')
         | selectattr('value', 'match', '[A-Za-z0-9][A-Za-z0-9.-]*$') | map(attribute='key') | list) | list }}
    popcorn_disk_lists: "{{ popcorn_disks if popcorn_disks | default([]) is mapping else {} }}"
    popcorn_disk_strangers: >-
      {{ popcorn_disk_lists | reject('in', popcorn_plan.machines) | reject('in', popcorn_plan.machines.values() | map(attribute='model') | list) | list }}
    popcorn_known_hosts: >-
      {{ (lookup('file', popcorn_bundle ~ '/inventory.json') | from_json).popcorn.hosts.values() | map(attribute='ansible_host') | list
         if popcorn_plan.supply == 'hosts' else popcorn_addresses.values() | select('string') | list }}
    popcorn_public_acme: "{{ popcorn_by_acme and popcorn_acme_directory is not defined and popcorn_plan.supply != 'guest' }}"
    # The servers check that each of these vouches for the next.
    popcorn_signers: >-
      {{ (lookup('file', library ~ '/public/manifest.json') | from_json).rotations | default([]) | map(attribute='from') | list
         + [lookup('file', library ~ '/public/manifest.pub')] }}
    popcorn_faults:
      - if: "{{ popcorn_placed | length == 0 or not popcorn_placed is subset(popcorn_plan.machines | list) }}"
        say: The library was packed for other machines than this bundle has. Export the plan that it was packed from.
      - if: "{{ popcorn_manifest_key | default('', true) not in [''] + popcorn_signers }}"
        say: The library is signed by another key than popcorn_manifest_key in settings.yml.
      - if: "{{ popcorn_archive | default('', true) != '' and [popcorn_bundle, popcorn_archive] | path_join is not file }}"
        say: popcorn_archive in settings.yml is not a file.
      - if: "{{ popcorn_seal_source is defined and [popcorn_bundle, popcorn_seal_source] | path_join is not file }}"
        say: popcorn_seal_source in settings.yml is not a file.
      - if: "{{ popcorn_plan.supply == 'order' and popcorn_unaddressed | length > 0 }}"
        say: Order the machines in README.md, and write an address in addresses.yml for {{ popcorn_unaddressed | join(', ') }}.
      - if: "{{ popcorn_addresses.values() | select | list != popcorn_addresses.values() | select | unique }}"
        say: Two machines have one address in addresses.yml.
      - if: "{{ popcorn_disk_strangers | length > 0 }}"
        say: popcorn_disks in settings.yml names {{ popcorn_disk_strangers | join(', ') }}, and this bundle has no such machine or model. Correct or remove it.
      - if: >-
          {{ (popcorn_disk_lists.values() | list or [popcorn_disks | default([])]) | map('type_debug') | reject('eq', 'list') | list | length > 0
             and popcorn_disks != {} }}
        say: popcorn_disks in settings.yml must be a list such as [/dev/nvme1n1], or such a list for each machine or model.
      - if: "{{ popcorn_plan.supply == 'guest' and (popcorn_host_bundle ~ '/inventory.json') is not file }}"
        say: The key server runs on machines of domain {{ popcorn_plan.host_domain }}. Deploy that first, from a bundle beside this one.
      - if: "{{ popcorn_plan.supply == 'guest' and popcorn_prometheus | default(false) }}"
        say: A key server that shares a machine cannot have a Prometheus of its own. Remove popcorn_prometheus from settings.yml.
      - if: "{{ popcorn_own_store and popcorn_plan.supply != 'terraform' and popcorn_store | default('') is not match('s3://') }}"
        say: Name this domain's bucket as popcorn_store in settings.yml.
      - if: >-
          {{ popcorn_own_store and not popcorn_instance_role | default(false)
             and (popcorn_store_access_key is not defined or popcorn_store_secret_key is not defined) }}
        say: Put keys that can read the bucket in settings.yml, as popcorn_store_access_key and popcorn_store_secret_key.
      - if: >-
          {{ popcorn_own_store and lookup('env', 'AWS_ACCESS_KEY_ID') ~ lookup('env', 'AWS_PROFILE') == ''
             and '~/.aws/credentials' | expanduser is not file }}
        say: Put keys that can write to the bucket in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
      - if: "{{ popcorn_direct and lookup('pipe', 'command -v rsync || true') == '' }}"
        say: Put rsync on the path, or name a bucket as popcorn_store in settings.yml.
      - if: "{{ popcorn_web_names is defined and popcorn_web_names | replace('{id}', 'id') is not match('[A-Za-z0-9][A-Za-z0-9.-]*$') }}"
        say: popcorn_web_names in settings.yml must be a host name, in quotes, in which {id} stands for each machine's.
      - if: "{{ popcorn_plan.machines | length > 1 and '{id}' not in popcorn_web_names | default('{id}') }}"
        say: Each machine needs a name of its own. Put {id} in popcorn_web_names in settings.yml.
      # Let's Encrypt gives a domain 50 new certificates a week, and counts each address by itself.
      - if: >-
          {{ popcorn_public_acme and 40 < (popcorn_plan.machines if popcorn_web_names is defined
             else popcorn_known_hosts | reject('match', '[0-9.]+$') | list) | length }}
        say: Let's Encrypt would not certify so many names in a week. Use bare addresses, or a wildcard as popcorn_web_certificate in settings.yml.
      - if: >-
          {{ popcorn_public_acme and popcorn_web_names is not defined
             and popcorn_known_hosts | select('match', '(10|127|192[.]168|172[.](1[6-9]|2[0-9]|3[01]))[.][0-9.]+$|[^.]*$') | list | length > 0 }}
        say: Let's Encrypt certifies only public names and addresses. Set popcorn_web_names, or popcorn_web_certificate, in settings.yml.
      - if: "{{ popcorn_sign_in is defined and not (popcorn_keys and popcorn_web) }}"
        say: popcorn_sign_in goes in the key server's settings.yml, and needs a plan with 'web', since a browser must accept that server.
      - if: "{{ popcorn_plan.relays and [popcorn_bundle, popcorn_peers | default('')] | path_join is not file }}"
        say: This domain relays. Name the other domain's endpoint.json as popcorn_peers in settings.yml.
  tasks:
    - name: List what is missing, for ./deploy to show
      ansible.builtin.copy:
        content: "{{ popcorn_faults | selectattr('if') | map(attribute='say') | map('regex_replace', '$', '\n') | join }}"
        dest: "{{ faults }}"
        mode: "0600"

    - name: Write the inventory
      ansible.builtin.template:
        src: inventory-{{ popcorn_plan.supply }}.json.j2
        dest: "{{ popcorn_bundle }}/inventory.json"
        mode: "0644"
      when: popcorn_plan.supply in ['order', 'guest'] and popcorn_faults | selectattr('if') | list | length == 0
