# Sends the public part of `library` to a machine that has no bucket. What an earlier generation holds is linked, and not sent again.
- name: Install rsync
  ansible.builtin.include_role:
    name: release
    tasks_from: packages.yml
  vars:
    release_packages: [rsync]

- name: Look for the generations that it has
  ansible.builtin.find:
    paths: "{{ popcorn_data }}/generations"
    file_type: directory
  register: popcorn_held

- name: Send this one
  vars:
    popcorn_sent: "{{ (lookup('file', [popcorn_bundle, library, 'public/manifest.json'] | path_join) | from_json).generation }}"
    popcorn_generations: "{{ popcorn_held.files | default([]) | sort(attribute='mtime', reverse=true) | map(attribute='path') | list }}"
    popcorn_ssh: >-
      {{ ['ssh', '-o', 'StrictHostKeyChecking=accept-new', '-o', 'UserKnownHostsFile=known_hosts', '-o', 'BatchMode=yes']
         + (['-l', ansible_user] if ansible_user is defined else [])
         + (['-p', ansible_port | string] if ansible_port | default(none) else [])
         + (['-i', ansible_ssh_private_key_file] if ansible_ssh_private_key_file is defined else []) }}
  when: popcorn_sent not in popcorn_generations | map('basename')
  block:
    # A broken run goes on from what has arrived.
    - name: Copy it
      ansible.builtin.command:
        argv: >-
          {{ ['rsync', '--recursive', '--copy-links', '--times', '--partial', '--delete', '--rsync-path=sudo -u popcorn rsync',
              '--rsh=' ~ popcorn_ssh | map('quote') | join(' ') ~ ' ' ~ ansible_ssh_common_args | default('')]
             + popcorn_generations[:4] | map('regex_replace', '^', '--link-dest=') | list
             + ['--', [popcorn_bundle, library, 'public'] | path_join, ansible_host ~ ':' ~ popcorn_data ~ '/incoming/'] }}
        chdir: "{{ popcorn_bundle }}"
        expand_argument_vars: false
      changed_when: true
      delegate_to: localhost
      become: false

    - name: Put it where the server looks
      ansible.builtin.command:
        argv: [mv, --no-target-directory, "{{ popcorn_data }}/incoming", "{{ popcorn_data }}/generations/{{ popcorn_sent }}"]
      changed_when: true
