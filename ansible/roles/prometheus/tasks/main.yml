- name: Install Prometheus
  ansible.builtin.include_role:
    name: release
    tasks_from: packages.yml
  vars:
    release_packages: [prometheus]

- name: Keep it on loopback
  ansible.builtin.copy:
    content: |
      ARGS="--web.listen-address=127.0.0.1:9090"
    dest: /etc/default/prometheus
    mode: "0644"
  notify: Restart Prometheus

- name: Install the alert rules
  ansible.builtin.copy:
    src: alerts.yml
    dest: /etc/prometheus/popcorn-alerts.yml
    mode: "0644"
  notify: Restart Prometheus

- name: List this operator's machines
  ansible.builtin.template:
    src: prometheus.yml.j2
    dest: /etc/prometheus/prometheus.yml
    mode: "0644"
  notify: Restart Prometheus

- name: Start it
  ansible.builtin.systemd_service:
    name: prometheus
    enabled: true
    state: started
