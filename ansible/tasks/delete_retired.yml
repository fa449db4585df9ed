# Follows await_generation.yml, which says which are in service.
- name: Look for generations that have left service
  ansible.builtin.find:
    paths: "{{ popcorn_data }}/generations"
    file_type: directory
    excludes: "{{ popcorn_ready.json.generations }}"
  register: popcorn_retired

- name: Delete them
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ popcorn_retired.files | map(attribute='path') }}"
