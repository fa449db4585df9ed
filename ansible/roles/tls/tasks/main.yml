# The authority's key never leaves the bundle, and a machine's key never leaves the machine.
- name: Make this operator's authority
  delegate_to: localhost
  become: false
  when: inventory_hostname == ansible_play_batch | first
  block:
    - name: Make the folder of secrets
      ansible.builtin.file:
        path: "{{ tls_secrets }}"
        state: directory
        mode: "0700"

    - name: Make its key and certificate
      ansible.builtin.command:
        argv: >-
          {{ ['openssl', 'req', '-x509', '-days', '3650', '-subj', '/CN=Popcorn ' ~ popcorn_plan.name, '-keyout', 'ca.key', '-out', 'ca.pem',
              '-addext', 'keyUsage=critical,keyCertSign'] + tls_new_key }}
        chdir: "{{ tls_secrets }}"
        creates: ca.pem

- name: Make the folder of settings
  ansible.builtin.file:
    path: /etc/{{ popcorn_service }}
    state: directory
    group: "{{ popcorn_service }}"
    mode: "0750"

- name: Check that the certificate is ours, for this address, and good for 30 more days
  ansible.builtin.command:
    argv:
      - openssl
      - verify
      - -CAfile
      - /dev/stdin
      - -attime
      - "{{ now().timestamp() | int + 30 * 86400 }}"
      - "{{ '-verify_ip' if tls_by_address else '-verify_hostname' }}"
      - "{{ ansible_host }}"
      - /etc/{{ popcorn_service }}/tls.pem
    stdin: "{{ lookup('file', tls_secrets ~ '/ca.pem') }}"
  register: tls_check
  changed_when: false
  failed_when: false
  check_mode: false

- name: Issue a certificate
  when: tls_check.rc != 0
  block:
    - name: Make the machine's key
      ansible.builtin.command:
        cmd: openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out /etc/{{ popcorn_service }}/tls.key
        creates: /etc/{{ popcorn_service }}/tls.key

    - name: Ask for a certificate
      ansible.builtin.command:
        argv: [openssl, req, -new, -key, "/etc/{{ popcorn_service }}/tls.key", -subj, "/CN={{ inventory_hostname }}"]
      register: tls_request
      changed_when: false

    - name: Say what it may be used for
      ansible.builtin.copy:
        content: |
          subjectAltName = {{ 'IP' if tls_by_address else 'DNS' }}:{{ ansible_host }}
          extendedKeyUsage = serverAuth
          basicConstraints = critical, CA:FALSE
        dest: "{{ tls_secrets }}/{{ inventory_hostname }}.ext"
        mode: "0600"
      delegate_to: localhost
      become: false

    - name: Sign it
      ansible.builtin.command:
        argv: [openssl, x509, -req, -days, "397", -CA, ca.pem, -CAkey, ca.key, -extfile, "{{ inventory_hostname }}.ext"]
        stdin: "{{ tls_request.stdout }}"
        chdir: "{{ tls_secrets }}"
      register: tls_signed
      changed_when: true
      delegate_to: localhost
      become: false

    - name: Install it
      ansible.builtin.copy:
        content: "{{ tls_signed.stdout }}\n"
        dest: /etc/{{ popcorn_service }}/tls.pem
        mode: "0644"

- name: Let only the server read the key
  ansible.builtin.file:
    path: /etc/{{ popcorn_service }}/tls.key
    group: "{{ popcorn_service }}"
    mode: "0640"
