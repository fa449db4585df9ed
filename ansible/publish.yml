# Uploads a generation with the operator's own credentials, or sends it to a lone machine: -e library=FOLDER [-e prune=true] [-e verify=true]
- name: Publish a generation
  hosts: popcorn
  any_errors_fatal: true
  vars_files: [../settings.yml]
  tasks:
    - name: Check that this is a domain, and that a library is named
      ansible.builtin.assert:
        that: [not popcorn_keys, library is defined]
        fail_msg: Run this in a domain's bundle, with -e library=FOLDER. The key server takes secret.yml.
        quiet: true

    - name: Send it to the one machine
      ansible.builtin.import_tasks: tasks/send_library.yml
      when: popcorn_direct

    - name: Upload
      ansible.builtin.command:
        argv: >-
          {{ [popcorn_command, 'publish'] + popcorn_store_options
             + (['--store-ca=' ~ popcorn_store_ca] if popcorn_store_ca is defined else [])
             + (['--prune'] if prune | default(false) | bool else [])
             + (['--verify'] if verify | default(false) | bool else []) + ['--', library] }}
        chdir: "{{ popcorn_bundle }}"
        expand_argument_vars: false
      register: popcorn_upload
      changed_when: "'Sent 0 ' not in popcorn_upload.stderr"
      delegate_to: localhost
      become: false
      when: not popcorn_direct and inventory_hostname == ansible_play_hosts | first

    - name: Wait until each machine has pulled and verified its slices
      ansible.builtin.import_tasks: tasks/await_generation.yml
      vars:
        popcorn_alone: "{{ popcorn_direct and prune | default(false) | bool }}"

    - name: Delete the generations that have left service
      ansible.builtin.import_tasks: tasks/delete_retired.yml
      when: popcorn_direct
