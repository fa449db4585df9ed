- name: Restart Prometheus
  ansible.builtin.systemd_service:
    name: prometheus
    state: restarted
