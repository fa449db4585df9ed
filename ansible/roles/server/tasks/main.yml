- name: Make the folders that libraries are sent to
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    owner: "{{ popcorn_service }}"
    group: "{{ popcorn_service }}"
    mode: "0700"
  loop: ["{{ popcorn_data }}", "{{ popcorn_data }}/generations"]
  when: popcorn_keys or popcorn_direct

- name: Make the key that this mirror signs replies with
  ansible.builtin.command:
    argv: ["{{ popcorn_command }}", keygen, -o, secrets/receipt-key.json]
    chdir: "{{ popcorn_bundle }}"
    creates: secrets/receipt-key.json
  delegate_to: localhost
  become: false
  when: popcorn_plan.mirror and inventory_hostname == ansible_play_batch | first

- name: Make the key that pages encrypt their queries to
  ansible.builtin.command:
    argv: ["{{ popcorn_command }}", keygen, --shares, -o, secrets/share-key.json]
    chdir: "{{ popcorn_bundle }}"
    creates: secrets/share-key.json
  delegate_to: localhost
  become: false
  when: popcorn_web and not popcorn_keys and inventory_hostname == ansible_play_batch | first

- name: Say where subscribers sign in
  ansible.builtin.copy:
    content: >-
      {{ popcorn_sign_in | combine({'format_version': 1}, {'ca': 'sign-in-ca.pem'} if 'ca' in popcorn_sign_in else {}) | to_nice_json }}
    dest: /etc/{{ popcorn_service }}/sign-in.json
    group: "{{ popcorn_service }}"
    mode: "0640"
  diff: false
  when: popcorn_keys and popcorn_sign_in is defined

- name: Copy the files that the server is told about
  ansible.builtin.copy:
    src: "{{ [popcorn_bundle, item.value] | path_join }}"
    dest: /etc/{{ popcorn_service }}/{{ item.key }}
    group: "{{ popcorn_service }}"
    mode: "0640"
  diff: false
  loop: "{{ server_files | dict2items | selectattr('value') }}"
  vars:
    server_files:
      store-ca.pem: "{{ popcorn_store_ca | default('') }}"
      approved-peers.txt: "{{ popcorn_approved_peers | default('') }}"
      keyserver.json: "{{ popcorn_key_endpoint if popcorn_pulls_revocations else '' }}"
      peers.json: "{{ popcorn_peers if popcorn_plan.relays else '' }}"
      share-key.json: "{{ 'secrets/share-key.json' if popcorn_web and not popcorn_keys else '' }}"
      token-keys.json: "{{ 'secrets/token-keys.json' if server_issues_tokens else '' }}"
      sign-in-ca.pem: "{{ popcorn_sign_in.ca | default('') }}"
      receipt-key.json: "{{ 'secrets/receipt-key.json' if popcorn_plan.mirror else '' }}"

- name: Write its environment
  ansible.builtin.template:
    src: environment.j2
    dest: /etc/{{ popcorn_service }}/environment
    mode: "0600"
  diff: false

# A running server reads it again when it changes, and so tells viewers of a machine that was added.
- name: List the operator's machines
  ansible.builtin.template:
    src: "{{ playbook_dir }}/templates/endpoint.json.j2"
    dest: /etc/{{ popcorn_service }}/endpoint.json
    mode: "0644"

# New object servers take their list from a key server, so one that is itself new must not start with none.
- name: Give a new key server the revocations so far
  ansible.builtin.copy:
    src: "{{ popcorn_bundle }}/revoked.json"
    dest: "{{ server_revocations }}"
    force: false
    owner: "{{ popcorn_service }}"
    group: "{{ popcorn_service }}"
    mode: "0600"
  diff: false
  when: popcorn_keys and (popcorn_bundle ~ '/revoked.json') is file

- name: Refuse a SEAL with known security faults
  ansible.builtin.command:
    argv: ["/opt/{{ popcorn_service }}/current/bin/popcorn", seal]
  environment:
    POPCORN_SEAL_LIB: /opt/{{ popcorn_service }}/libsealc.so
  changed_when: false
  when: popcorn_uses_seal and not popcorn_allow_old_seal | default(false) | bool

- name: Install its unit
  ansible.builtin.template:
    src: popcorn.service.j2
    dest: /etc/systemd/system/{{ popcorn_service }}.service
    mode: "0644"
  register: server_unit

- name: Start it
  ansible.builtin.systemd_service:
    name: "{{ popcorn_service }}"
    enabled: true
    state: started
    daemon_reload: "{{ server_unit.changed }}"

- name: Wait until it answers
  ansible.builtin.wait_for:
    host: "{{ popcorn_admin_address }}"
    port: "{{ popcorn_plan.admin_port }}"
    timeout: 180
    msg: The server did not start, or listens where it did before; see journalctl --unit {{ popcorn_service }}.
