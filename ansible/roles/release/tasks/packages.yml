# The package lists are refreshed only if something is missing, so a host with no way out can still be deployed.
- name: Look for packages
  ansible.builtin.command:
    argv: "{{ ['dpkg-query', '--status'] + release_packages }}"
  register: release_found
  changed_when: false
  failed_when: false
  check_mode: false

- name: Install packages
  ansible.builtin.apt:
    name: "{{ release_packages }}"
    update_cache: true
    install_recommends: false
    lock_timeout: 300
  when: release_found.stdout_lines | select('eq', 'Status' ~ ':' ~ ' install ok installed') | length < release_packages | length
