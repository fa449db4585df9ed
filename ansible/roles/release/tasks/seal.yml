- name: Build SEAL for this architecture
  ansible.builtin.command:
    cmd: /opt/popcorn/current/libexec/seal
    creates: /opt/popcorn/cache/seal/libsealc.so
  environment:
    POPCORN_CACHE: /opt/popcorn/cache
  when: release_builds_seal

- name: Put it where the key server looks
  ansible.builtin.copy:
    src: "{{ '/opt/popcorn/cache/seal/libsealc.so' if release_builds_seal else [popcorn_bundle, popcorn_seal_library] | path_join }}"
    remote_src: "{{ release_builds_seal }}"
    dest: /opt/popcorn/libsealc.so
    mode: "0644"
