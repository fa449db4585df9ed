- name: Look for the release that renews it
  ansible.builtin.stat:
    path: /opt/popcorn-web
  register: web_release

- name: Name that release, which is the object server's where there are two
  ansible.builtin.file:
    src: /opt/{{ popcorn_service }}/current
    dest: /opt/popcorn-web
    state: link
    follow: false
  when: popcorn_plan.supply != 'guest' or not web_release.stat.exists

- name: Trust a private authority's directory
  ansible.builtin.copy:
    src: "{{ [popcorn_bundle, popcorn_acme_ca] | path_join }}"
    dest: /var/lib/popcorn-web/directory-ca.pem
    mode: "0644"
  when: popcorn_acme_ca is defined

- name: Install the units that renew it
  ansible.builtin.template:
    src: popcorn-certificate.{{ item }}.j2
    dest: /etc/systemd/system/popcorn-certificate.{{ item }}
    mode: "0644"
  loop: [service, timer]
  register: web_units

- name: Start the timer
  ansible.builtin.systemd_service:
    name: popcorn-certificate.timer
    enabled: true
    state: started
    daemon_reload: "{{ web_units.changed }}"

- name: Look for a certificate
  ansible.builtin.stat:
    path: /var/lib/popcorn-web/web.pem
  register: web_certificate

- name: Ask the authority
  when: web_units.changed or not web_certificate.stat.exists
  block:
    - name: Run the unit
      ansible.builtin.systemd_service:
        name: popcorn-certificate.service
        state: started
  rescue:
    - name: Read why it failed
      ansible.builtin.command: journalctl --identifier popcorn-certificate --lines 3 --output cat
      register: web_journal
      changed_when: false

    - name: Stop here
      ansible.builtin.fail:
        msg: "{{ web_journal.stdout }}"
