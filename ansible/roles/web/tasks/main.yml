# A machine's certificate for browsers. An object server and a key server that share a machine read the same one.
- name: Add the user that keeps it
  ansible.builtin.user:
    name: popcorn-web
    system: true
    home: /var/lib/popcorn-web
    create_home: false
    shell: /usr/sbin/nologin

- name: Make its folder
  ansible.builtin.file:
    path: /var/lib/popcorn-web
    state: directory
    owner: popcorn-web
    group: popcorn-web
    mode: "0750"

- name: Get it by ACME
  ansible.builtin.import_tasks: acme.yml
  when: popcorn_by_acme

- name: Use the operator's own
  when: not popcorn_by_acme
  block:
    - name: Stop renewing any that came by ACME
      ansible.builtin.file:
        path: /etc/systemd/system/popcorn-certificate.{{ item }}
        state: absent
      loop: [timer, service]

    # In one file, so that a running server never reads a certificate with another's key.
    - name: Install it with its key
      ansible.builtin.copy:
        content: |
          {% for file in [popcorn_web_key | default(popcorn_web_certificate), popcorn_web_certificate] | unique %}
          {{ lookup('file', [popcorn_bundle, file | replace('{id}', popcorn_web_id)] | path_join) }}
          {% endfor %}
        dest: /var/lib/popcorn-web/web.pem
        owner: popcorn-web
        group: popcorn-web
        mode: "0640"
        validate: openssl x509 -noout -checkend 86400 -in %s
      diff: false
