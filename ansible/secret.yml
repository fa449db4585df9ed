# Gives every key server a generation's manifest, details and wrapped keys: -e library=FOLDER [-e prune=true]
# Viewers move to it at once, so every domain must have published it first. The signing key stays here.
# It deletes the keys of generations that have left service, and with prune it first waits for all earlier ones to leave.
- name: Install the secret part
  hosts: popcorn
  any_errors_fatal: true
  vars_files: [../settings.yml]
  vars:
    popcorn_source: "{{ [popcorn_bundle, library] | path_join }}"
    popcorn_generation_manifest: "{{ lookup('file', popcorn_source ~ '/public/manifest.json') | from_json }}"
    popcorn_target: "{{ popcorn_data }}/generations/{{ popcorn_generation_manifest.generation }}"
  tasks:
    - name: Check that this is the key server, and that a library is named
      ansible.builtin.assert:
        that: [popcorn_keys, library is defined]
        fail_msg: Run this in the key server's bundle, with -e library=FOLDER. A domain must never hold keys.
        quiet: true

    - name: Make its folders
      ansible.builtin.file:
        path: "{{ popcorn_target }}/{{ item }}"
        state: directory
        owner: "{{ popcorn_service }}"
        group: "{{ popcorn_service }}"
        mode: "0700"
      loop: [public, secret]

    - name: Copy it, the manifest last since the server watches for that
      ansible.builtin.copy:
        src: "{{ popcorn_source }}/{{ item }}"
        dest: "{{ popcorn_target }}/{{ item }}"
        owner: "{{ popcorn_service }}"
        group: "{{ popcorn_service }}"
        mode: "0600"
      diff: false
      when: item != 'public/details' or 'details' in popcorn_generation_manifest
      loop: [secret/content-keys.json, public/details, public/manifest.pub, public/manifest.sig, public/manifest.json]

    - name: Wait until it is in service
      ansible.builtin.import_tasks: tasks/await_generation.yml
      vars:
        popcorn_alone: "{{ prune | default(false) | bool }}"

    - name: Delete the keys of earlier generations, which open withdrawn titles
      ansible.builtin.import_tasks: tasks/delete_retired.yml
