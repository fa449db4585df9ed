# Installs or changes everything, and starts what is not running. It never restarts a server: upgrade.yml does that.
- name: Deploy
  hosts: popcorn
  vars_files: [../settings.yml]
  roles:
    - release
    - role: disks
      when: not popcorn_keys
    - role: firewall
      when: popcorn_plan.provider == 'oci' and popcorn_plan.supply == 'terraform'
    - tls
    - role: web
      when: popcorn_web
    - server
    - role: prometheus
      when: popcorn_prometheus | default(false) and inventory_hostname == groups.popcorn | min
  tasks:
    - name: Check that it listens for browsers
      ansible.builtin.wait_for:
        port: "{{ popcorn_plan.web_port }}"
        timeout: 10
        msg: This server was started before the page was switched on. Restart it with ansible/upgrade.yml, and run this again.
      when: popcorn_web

    - name: Write the public endpoint file
      ansible.builtin.template:
        src: endpoint.json.j2
        dest: "{{ popcorn_bundle }}/endpoint.json"
        mode: "0644"
      delegate_to: localhost
      become: false
      when: inventory_hostname == ansible_play_hosts | first
