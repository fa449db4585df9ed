- name: Unpack the operator's source of SEAL
  when: release_seal_source | length > 0
  block:
    - name: Make its folder
      ansible.builtin.file:
        path: "{{ release_seal_source }}"
        state: directory
        mode: "0755"

    - name: Unpack it
      ansible.builtin.unarchive:
        src: "{{ [popcorn_bundle, popcorn_seal_source] | path_join }}"
        dest: "{{ release_seal_source }}"
        extra_opts: [--strip-components=1, --no-same-owner]
        creates: "{{ release_seal_source }}/CMakeLists.txt"

- name: Take the release's SEAL, or build one for this architecture
  ansible.builtin.command:
    cmd: /opt/{{ popcorn_service }}/current/libexec/seal
  environment:
    POPCORN_CACHE: /opt/{{ popcorn_service }}/cache
    POPCORN_SEAL_SOURCE: "{{ release_seal_source }}"
  register: release_seal
  changed_when: "'Building' in release_seal.stderr"
  when: release_finds_seal

- name: Put it where the key server looks
  ansible.builtin.copy:
    src: "{{ release_seal.stdout if release_finds_seal else [popcorn_bundle, popcorn_seal_library] | path_join }}"
    remote_src: "{{ release_finds_seal }}"
    dest: /opt/{{ popcorn_service }}/libsealc.so
    mode: "0644"
  when: release_seal is not skipped or not release_finds_seal
