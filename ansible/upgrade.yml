# Restarts the servers one at a time, with the current archive, settings and certificates.
- name: Upgrade
  hosts: popcorn
  serial: 1
  any_errors_fatal: true
  vars_files: [../settings.yml]
  pre_tasks:
    - name: Refuse to turn viewers away unasked
      ansible.builtin.assert:
        that: popcorn_keys or popcorn_plan.spare or accept_downtime | default(false) | bool
        fail_msg: This domain has no spare, so new viewers are refused while each machine drains. To go on, add -e accept_downtime=true.
        quiet: true

    - name: Go on only while every machine is ready
      ansible.builtin.uri:
        url: >-
          http://{{ hostvars[item].popcorn_private_address
          | default(hostvars[item].ansible_host if popcorn_prometheus | default(false) else '127.0.0.1') }}:{{ popcorn_plan.admin_port }}/ready
      delegate_to: "{{ item }}"
      loop: "{{ groups.popcorn }}"
  roles:
    - release
    - tls
    - role: web
      when: popcorn_web
    - server
  tasks:
    - name: Drain and restart
      ansible.builtin.systemd_service:
        name: "{{ popcorn_service }}"
        state: restarted

    - name: Wait until it is ready
      ansible.builtin.uri:
        url: "{{ popcorn_admin }}/ready"
      register: popcorn_ready
      until: popcorn_ready.status == 200
      retries: 120
      delay: 2
